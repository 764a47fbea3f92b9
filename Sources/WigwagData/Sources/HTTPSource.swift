import Foundation
import WigwagDomain

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// A document at a URL, fetched with `If-None-Match` and gzip.
public struct HTTPSource: FlagSource {
    public let cacheID: String
    public let timeout: Duration

    let url: URL
    let headers: [String: String]
    let policy: HTTPPolicy

    public func fetch(_ request: FetchRequest) async throws -> FetchResponse {
        var http = try policy.request(to: url, privateHeaders: headers)
        // Well after the client's own deadline, so that only one thing ever ends a request.
        http.timeoutInterval = timeout.sleepable.seconds + 60
        if headers.keys.allSatisfy({ $0.lowercased() != "accept" }) {
            http.setValue("application/json", forHTTPHeaderField: "Accept")
        }
        if let validator = request.validator, HTTPPolicy.isHeaderValue(validator) {
            http.setValue(validator, forHTTPHeaderField: "If-None-Match")
        }

        let (response, body) = try await HTTPTransport.shared.send(
            http, policy: policy, privateHeaders: Array(headers.keys))
        switch response.statusCode {
        case 200, 203: return .document(body, validator: response.value(forHTTPHeaderField: "ETag"))
        case 304: return .notModified
        default: throw SyncFailure(rejecting: response)
        }
    }
}

extension FlagSource where Self == HTTPSource {
    /// A document at a URL.
    ///
    /// - Parameters:
    ///   - url: An `https` URL, or an `http` one on loopback.
    ///   - headers: Sent to the URL's origin only, never along a redirect to another.
    ///   - timeout: The deadline for the whole download, however steadily it drips.
    ///   - maximumSize: In bytes, once unzipped. It can lower the format's limit of 16 MiB, and can't raise it.
    ///   - allowsPlainHTTP: Allows `http` to any host. Anyone on the network can then change your flags.
    ///   - cacheID: Names the stored document; by default, the URL. Set it if the URL changes while the document
    ///     stays the same, as a signed URL does, or if a header chooses among documents at one URL.
    public static func http(
        _ url: URL, headers: [String: String] = [:], timeout: Duration = .seconds(30), maximumSize: Int? = nil,
        allowsPlainHTTP: Bool = false, cacheID: String? = nil
    ) -> HTTPSource {
        HTTPSource(
            cacheID: cacheID ?? url.absoluteString, timeout: timeout, url: url, headers: headers,
            policy: HTTPPolicy(
                allowsPlainHTTP: allowsPlainHTTP, maximumSize: min(maximumSize ?? .max, DocumentLimits.bytes))
        )
    }
}

extension SyncFailure {
    init(rejecting response: HTTPURLResponse) {
        let status = response.statusCode
        self.init(.rejected, "the server answered \(status)", status: status, retryAfter: response.retryAfter)
    }
}

extension HTTPURLResponse {
    /// `Retry-After`, in seconds or as a date. A date is measured from the server's own `Date`, if it sent one,
    /// since the device's clock may be wrong.
    package var retryAfter: Duration? {
        guard let text = value(forHTTPHeaderField: "Retry-After")?.trimmingCharacters(in: .whitespaces) else {
            return nil
        }
        if let seconds = UInt64(text) { return .seconds(min(seconds, UInt64(Int32.max))) }
        let format = DateFormatter()
        format.locale = Locale(identifier: "en_US_POSIX")
        format.timeZone = .gmt
        format.dateFormat = "EEE, dd MMM yyyy HH:mm:ss 'GMT'"
        let sent = value(forHTTPHeaderField: "Date").flatMap(format.date) ?? Date()
        return format.date(from: text).map { .seconds(max(0, $0.timeIntervalSince(sent))) }
    }
}
