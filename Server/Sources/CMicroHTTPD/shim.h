#include <netinet/in.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include <microhttpd.h>

// Leaves `%2F` as it is, so that a slash in a flag's key can be told from one in the path.
static inline size_t wigwag_keep_escapes(void *context, struct MHD_Connection *connection, char *text) {
    return strlen(text);
}

// MHD_start_daemon is variadic, which Swift can't call.
static inline struct MHD_Daemon *wigwag_start_daemon(
    int socket, unsigned connections, unsigned idle_seconds, size_t memory, void *context,
    MHD_AccessHandlerCallback handle, MHD_RequestCompletedCallback complete, MHD_NotifyConnectionCallback connect) {
    return MHD_start_daemon(
        MHD_USE_AUTO | MHD_USE_INTERNAL_POLLING_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, context,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, memory,
        MHD_OPTION_UNESCAPE_CALLBACK, wigwag_keep_escapes, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, complete, context,
        MHD_OPTION_NOTIFY_CONNECTION, connect, context,
        MHD_OPTION_END);
}

// A file that lives in memory, or -1. Swift can't see memfd_create.
static inline int wigwag_memory_file(void) {
#ifdef __linux__
    return (int)syscall(SYS_memfd_create, "wigwag", 0);
#else
    return -1;
#endif
}

// MHD_get_connection_info is variadic too.
static inline int wigwag_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline void *wigwag_socket_context(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static inline size_t wigwag_header_size(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
}
