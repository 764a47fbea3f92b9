import Foundation
import WigwagDomain

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Sends requests under an `HTTPPolicy`, with no cookies, stored credentials or URL cache.
///
/// A session lasts for the life of the process: on Linux, freeing a session that has used HTTPS can abort,
/// and only a session's own delegate hears of a task's progress.
package struct HTTPTransport: Sendable {
    package typealias Parts = AsyncThrowingStream<(response: HTTPURLResponse, data: Data), any Error>

    package static let shared = HTTPTransport()

    private let delegate = Delegate()
    private let session: URLSession

    init() {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.urlCache = nil
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        // Each stream keeps a connection, and with the usual limit of six, streams would hold up downloads.
        configuration.httpMaximumConnectionsPerHost = 256
        session = URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    }

    package func send(_ request: URLRequest, policy: HTTPPolicy, privateHeaders: [String]) async throws -> (
        HTTPURLResponse, Data
    ) {
        var (response, body): (HTTPURLResponse?, Data) = (nil, Data())
        for try await part in parts(of: request, policy: policy, privateHeaders: privateHeaders) {
            response = part.response
            body += part.data
        }
        guard let response, !Task.isCancelled else { throw CancellationError() }
        return (response, body)
    }

    /// The body as it arrives. The headers come first, as an empty part.
    package func parts(of request: URLRequest, policy: HTTPPolicy, privateHeaders: [String]) -> Parts {
        Parts { parts in
            let task = session.dataTask(with: request)
            let exchange = Exchange(request: request, policy: policy, privateHeaders: privateHeaders, parts: parts)
            delegate.exchanges.withLock { $0[task.taskIdentifier] = exchange }
            task.resume()
            parts.onTermination = { _ in
                session.delegateQueue.addOperation {
                    delegate.abandon(task, SyncFailure(.cancelled, "the request was cancelled"))
                }
            }
        }
    }
}

private struct Exchange: Sendable {
    let request: URLRequest
    let policy: HTTPPolicy
    let privateHeaders: [String]
    let parts: HTTPTransport.Parts.Continuation
    var size = 0

    func finish(with response: HTTPURLResponse) {
        parts.yield((response, Data()))
        parts.finish()
    }
}

/// Everything here runs on the session's serial delegate queue, abandoning included. On Linux, answering a redirect
/// for a task that was cancelled meanwhile is a fatal error, and only that queue keeps the two in order.
private final class Delegate: NSObject, URLSessionDataDelegate, Sendable {
    /// The tasks that are neither complete nor abandoned.
    let exchanges = Locked<[Int: Exchange]>([:])

    func abandon(_ task: URLSessionTask, _ failure: SyncFailure) {
        guard let exchange = take(task) else { return }
        // On Linux this blocks for as long as data pours in, and that data must go on being thrown away.
        DispatchQueue.global().async { task.cancel() }
        exchange.parts.finish(throwing: failure)
    }

    private func take(_ task: URLSessionTask) -> Exchange? {
        exchanges.withLock { $0.removeValue(forKey: task.taskIdentifier) }
    }

    func urlSession(
        _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
        completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
        if let response = response as? HTTPURLResponse {
            exchanges.withLock { $0[dataTask.taskIdentifier] }?.parts.yield((response, Data()))
        }
        completionHandler(.allow)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        let (id, response) = (dataTask.taskIdentifier, dataTask.response as? HTTPURLResponse)
        let exchange = exchanges.withLock { exchanges in
            exchanges[id]?.size += data.count
            return exchanges[id]
        }
        guard let exchange else { return }
        guard exchange.size <= exchange.policy.maximumSize else {
            return abandon(
                dataTask, SyncFailure(.tooLarge, "the download is larger than \(exchange.policy.maximumSize) bytes"))
        }
        guard let response else { return abandon(dataTask, SyncFailure(.unreachable, "the answer is not HTTP")) }
        exchange.parts.yield((response, data))
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        guard let exchange = exchanges.withLock({ $0[task.taskIdentifier] }) else {
            #if !canImport(FoundationNetworking)
            completionHandler(nil)
            #endif
            return
        }
        // On Linux `request` resolves a relative location wrongly.
        let location = response.value(forHTTPHeaderField: "Location").flatMap {
            URL(string: $0, relativeTo: response.url)
        }
        guard let url = location?.absoluteURL else { return completionHandler(nil) }
        do {
            completionHandler(
                try exchange.policy.redirect(exchange.request, to: url, privateHeaders: exchange.privateHeaders))
        } catch {
            completionHandler(nil)
            take(task)?.parts.finish(throwing: SyncFailure(error.kind, "after a redirect, \(error.message)"))
        }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
        completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
        // A challenge with no response is TLS, which is the system's to judge.
        guard let response = challenge.failureResponse as? HTTPURLResponse, response.statusCode == 401 else {
            return completionHandler(.performDefaultHandling, nil)
        }
        // On Linux the default handling of a password challenge never completes.
        take(task)?.finish(with: response)
        completionHandler(.cancelAuthenticationChallenge, nil)
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        guard let exchange = take(task) else { return }
        if error == nil, let response = task.response as? HTTPURLResponse {
            exchange.finish(with: response)
        } else {
            exchange.parts.finish(throwing: Self.failure(error))
        }
    }

    private static func failure(_ error: (any Error)?) -> SyncFailure {
        let cause =
            switch (error as? URLError)?.code {
            case .notConnectedToInternet?: "the device is offline"
            case .cannotFindHost?: "the host was not found"
            case .cannotConnectToHost?: "the server could not be reached"
            case .httpTooManyRedirects?: "there were too many redirects"
            // On Linux a bad certificate has no code of its own.
            case _ where String(describing: error).contains("certificate"):
                "the server's certificate was refused"
            default: "the download failed"
            }
        return SyncFailure(.unreachable, cause + (error.map { " (\($0.anonymousDescription))" } ?? ""))
    }
}
