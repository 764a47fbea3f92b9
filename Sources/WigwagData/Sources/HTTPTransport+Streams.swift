import Foundation

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

extension HTTPTransport {
    #if canImport(FoundationNetworking)
    /// Sessions that no stream is using. None is ever freed.
    private static let idle = Locked<[HTTPTransport]>([])

    /// Calls `body` with a transport for a response that stays open.
    ///
    /// On Linux, URLSession goes on asking whether a new socket can be written to, which takes a whole core until its
    /// first response ends. So a short request for `warmUp` opens the connection, in a session of its own so that
    /// nothing else takes it, and the stream is the second to use it.
    package static func streaming(after warmUp: URL, policy: HTTPPolicy, _ body: (HTTPTransport) async throws -> Void)
        async throws
    {
        let transport = idle.withLock { $0.popLast() } ?? HTTPTransport()
        defer { idle.withLock { $0.append(transport) } }
        var brief = HTTPPolicy(allowsPlainHTTP: policy.allowsPlainHTTP, maximumSize: 64 * 1024)
        brief.followsRedirects = false
        _ = try? await transport.send(brief.request(to: warmUp, privateHeaders: [:]), policy: brief, privateHeaders: [])
        try Task.checkCancellation()
        try await body(transport)
    }
    #else
    /// Calls `body` with a transport for a response that stays open.
    package static func streaming(after warmUp: URL, policy: HTTPPolicy, _ body: (HTTPTransport) async throws -> Void)
        async throws
    {
        try await body(shared)
    }
    #endif
}
