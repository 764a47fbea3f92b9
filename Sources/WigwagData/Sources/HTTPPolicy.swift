import Foundation
import WigwagDomain

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Where a request may go, what it may carry there, and how much may come back.
package struct HTTPPolicy: Sendable {
    let allowsPlainHTTP: Bool
    let maximumSize: Int
    package var followsRedirects = true
    /// How the user allows plain HTTP.
    package var plainHTTPChoice = "pass allowsPlainHTTP: true"

    package init(allowsPlainHTTP: Bool, maximumSize: Int = DocumentLimits.bytes) {
        self.allowsPlainHTTP = allowsPlainHTTP
        self.maximumSize = maximumSize
    }

    package func request(to url: URL, privateHeaders: [String: String]) throws(SyncFailure) -> URLRequest {
        try check(url)
        var request = URLRequest(url: url, cachePolicy: .reloadIgnoringLocalCacheData)
        for (name, value) in privateHeaders {
            guard Self.isHeaderName(name), Self.isHeaderValue(value) else {
                throw SyncFailure(.misconfigured, "a header has a line break or another character that HTTP forbids")
            }
            request.setValue(value, forHTTPHeaderField: name)
        }
        return request
    }

    /// The first request, sent on to where a redirect points. Private headers go only to its own origin.
    package func redirect(_ original: URLRequest, to url: URL, privateHeaders: [String]) throws(SyncFailure)
        -> URLRequest
    {
        guard followsRedirects else {
            throw SyncFailure(.misconfigured, "nothing more is sent; use the server's own address")
        }
        try check(url)
        var request = URLRequest(url: url, cachePolicy: original.cachePolicy, timeoutInterval: original.timeoutInterval)
        let withheld =
            original.url.map(Self.origin) == Self.origin(of: url) ? [] : privateHeaders.map { $0.lowercased() }
        for (name, value) in original.allHTTPHeaderFields ?? [:] where !withheld.contains(name.lowercased()) {
            request.setValue(value, forHTTPHeaderField: name)
        }
        return request
    }

    private func check(_ url: URL) throws(SyncFailure) {
        guard let scheme = url.scheme?.lowercased(), ["https", "http"].contains(scheme), let host = url.host,
            !host.isEmpty
        else {
            throw SyncFailure(.misconfigured, "the URL is not an https or http URL")
        }
        guard scheme == "https" || allowsPlainHTTP || Self.isLoopback(host.lowercased()) else {
            throw SyncFailure(
                .misconfigured, "plain HTTP is refused except to loopback; use https, or \(plainHTTPChoice)")
        }
    }

    private static func isLoopback(_ host: String) -> Bool {
        let parts = host.split(separator: ".", omittingEmptySubsequences: false)
        return ["localhost", "::1", "[::1]"].contains(host)
            || parts.count == 4 && parts[0] == "127" && parts.allSatisfy { UInt8($0).map(String.init) == String($0) }
    }

    private static func origin(of url: URL) -> String {
        let scheme = url.scheme?.lowercased() ?? ""
        return "\(scheme) \(url.host?.lowercased() ?? "") \(url.port ?? (scheme == "https" ? 443 : 80))"
    }

    private static func isHeaderName(_ name: String) -> Bool {
        !name.isEmpty && name.utf8.allSatisfy { (0x21...0x7e).contains($0) && $0 != UInt8(ascii: ":") }
    }

    package static func isHeaderValue(_ value: String) -> Bool {
        value.utf8.allSatisfy { $0 == 0x09 || $0 >= 0x20 && $0 != 0x7f }
    }
}
