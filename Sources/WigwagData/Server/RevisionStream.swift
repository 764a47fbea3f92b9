import Foundation
import WigwagDomain

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Listens for the server's announcements, and has the client fetch what they name. Each connection starts with the
/// current revision, so nothing that was published between two connections is missed.
struct RevisionStream: Sendable {
    /// Three of the server's heartbeats.
    private static let longestSilence: TimeInterval = 45
    /// Between polls while there is no stream, and at most between attempts at one.
    private static let pollInterval: TimeInterval = 30
    private static let waitAfterRefusal: TimeInterval = 300

    /// What one connection has shown.
    private struct Connection {
        var lastHeard: Date
        var hasAnnounced = false
        var failure: SyncFailure?
    }

    let source: ServerSource
    let clock: any FlagClock
    /// The entity tag of the document that the client holds.
    let held: @Sendable () async -> String?
    let announce: @Sendable () async -> Void
    let refresh: @Sendable () async -> Void
    let report: @Sendable (FlagDiagnostic) -> Void
    /// The latest entity tag on the stream. Nil while there is no stream.
    private let announced = Locked<String?>(nil)

    func run() async {
        async let polling: Void = poll()
        var (failures, hasReported) = (0, false)
        while !Task.isCancelled {
            let start = clock.now
            let connection = await connect()
            guard !Task.isCancelled else { break }
            // One that is cut as soon as it is made counts as a failure, or it would be made again every second.
            failures = connection.hasAnnounced && abs(clock.now.timeIntervalSince(start)) >= 5 ? 0 : failures + 1
            if !connection.hasAnnounced && !hasReported {
                let cause = connection.failure?.message ?? "it is silent, perhaps behind a proxy that buffers it"
                report(
                    FlagDiagnostic(.warning, .sourceLimited, "there is no stream, so changes are polled for: \(cause)"))
            }
            hasReported = !connection.hasAnnounced
            try? await clock.sleep(until: clock.now + Self.wait(after: connection.failure, failures: failures))
        }
        await polling
    }

    private static func wait(after failure: SyncFailure?, failures: Int) -> TimeInterval {
        let isRefused = [401, 403, 404].contains(failure?.status)
        let ceiling = isRefused ? waitAfterRefusal : min(pow(2, Double(failures) - 1), pollInterval)
        // The jitter keeps a fleet that was dropped together from returning together.
        return max(ceiling * .random(in: 0.5...1), min(failure?.retryAfter?.seconds ?? 0, 86_400))
    }

    private func poll() async {
        while (try? await clock.sleep(until: clock.now + Self.pollInterval)) != nil {
            // A later download can come from a cache that is behind, so a live stream is no proof of being current.
            if let tag = announced.withLock({ $0 }), await holds(tag) { continue }
            await refresh()
        }
    }

    private func connect() async -> Connection {
        let connection = Locked(Connection(lastHeard: clock.now))
        await withTaskGroup(of: Void.self) { group in
            group.addTask { try? await waitForSilence(of: connection) }
            group.addTask {
                do {
                    try await listen(connection)
                } catch {
                    connection.withLock { $0.failure = error as? SyncFailure }
                }
            }
            await group.next()
            group.cancelAll()
        }
        announced.withLock { $0 = nil }
        return connection.withLock { $0 }
    }

    /// A clock that was set back also ends it, since silence can't be measured across that.
    private func waitForSilence(of connection: Locked<Connection>) async throws {
        while case let heard = connection.withLock({ $0.lastHeard }), case let now = clock.now,
            (heard..<heard + Self.longestSilence).contains(now)
        {
            try await clock.sleep(until: heard + Self.longestSilence)
        }
    }

    private func listen(_ connection: Locked<Connection>) async throws {
        let headers = source.document.headers
        let policy = HTTPPolicy(allowsPlainHTTP: source.document.policy.allowsPlainHTTP, maximumSize: .max)
        var request = try policy.request(to: source.server.appending(path: "v1/stream"), privateHeaders: headers)
        request.timeoutInterval = Self.longestSilence * 2
        request.setValue("text/event-stream", forHTTPHeaderField: "Accept")
        // A proxy that compresses would hold events back.
        request.setValue("identity", forHTTPHeaderField: "Accept-Encoding")
        try await HTTPTransport.streaming(after: source.server.appending(path: "healthz"), policy: policy) {
            try await follow($0.parts(of: request, policy: policy, privateHeaders: Array(headers.keys)), connection)
        }
    }

    private func follow(_ parts: HTTPTransport.Parts, _ connection: Locked<Connection>) async throws {
        var (events, chase) = (ServerEvents(), Task<Void, Never>?.none)
        defer { chase?.cancel() }
        for try await (response, data) in parts {
            guard response.statusCode == 200 else { throw SyncFailure(rejecting: response) }
            let now = clock.now
            if !data.isEmpty { connection.withLock { $0.lastHeard = now } }
            guard let tag = events.take(data).compactMap({ FlagValue(json: $0)?["etag"]?.string }).last else {
                continue
            }
            connection.withLock { $0.hasAnnounced = true }
            announced.withLock { $0 = tag }
            chase?.cancel()
            await announce()
            chase = Task { await askAgain(until: tag) }
        }
    }

    /// The instance or the CDN that answers a fetch may not have the announced revision yet. Polling takes over after this.
    private func askAgain(until tag: String) async {
        for wait in [0.5, 1, 2, 4, 8] {
            guard (try? await clock.sleep(until: clock.now + wait)) != nil, await !holds(tag) else { return }
            await refresh()
        }
    }

    /// A proxy that compresses puts `W/` before a tag.
    private func holds(_ tag: String) async -> Bool {
        [tag, "W/" + tag].contains(await held())
    }
}
