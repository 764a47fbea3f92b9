/// A source that hears of changes from its server, and needs the client's clock and validator to act on them.
package protocol WatchingSource: FlagSource {
    /// Listens for changes until it is cancelled, or has no way to.
    func watch(_ client: SourceWatcher) async
}

/// A running client, as its source sees it.
package struct SourceWatcher: Sendable {
    /// What a fetch would be asked now.
    package let request: @Sendable () async -> EvaluationRequest
    /// Fetches without waiting for the time to live, and returns when that is over. During a backoff it only asks for later.
    package let refresh: @Sendable () async -> Void
    /// Has `run()` fetch at once, ending any backoff: the server is known to be there.
    let announce: @Sendable () async -> Void
}
