import Foundation
import ServerCore
import ServerHTTP

/// A method and a path, who may use them, and what they do.
struct Route: Sendable {
    enum Handler: Sendable {
        /// Runs on the thread that serves everyone, so it must only look things up.
        case quick(@Sendable (Call) throws -> Reply)
        case slow(@Sendable (Call) async throws -> Response)
    }

    static let smallBody = 64 * 1024

    let method: String
    /// `{name}` stands for one segment, and `{name...}` for all the rest.
    let pattern: String
    /// Nil if no token is needed.
    let role: Role?
    /// A misspelt `dryRun` must not publish, so any other parameter is refused. Nil allows all.
    var parameters: [String]? = []
    var bodyLimit = smallBody
    let handler: Handler

    /// Whether pages of any origin may call it.
    var isForApps: Bool { role == .client }

    /// The pattern's values, if the path fits it.
    func match(_ segments: [Substring]) -> [String: Substring]? {
        var (values, rest) = ([String: Substring](), segments[...])
        for part in pattern.split(separator: "/") {
            guard let segment = rest.first else { return nil }
            if part.hasSuffix("...}") {
                return values.merging([String(part.dropFirst().dropLast(4)): rest.joined(separator: "/")[...]]) { $1 }
            } else if part.hasPrefix("{") && !segment.isEmpty {
                values[String(part.dropFirst().dropLast())] = segment
            } else if part != segment {
                return nil
            }
            rest.removeFirst()
        }
        return rest.isEmpty ? values : nil
    }
}

struct Router: Sendable {
    let routes: [Route]
    /// The positions of those without a `{name}`, which are all that apps ask for in bulk.
    private let literal: [String: [Int]]

    init(_ routes: [Route]) {
        self.routes = routes
        literal = Dictionary(grouping: routes.indices.filter { !routes[$0].pattern.contains("{") }) {
            routes[$0].pattern
        }
    }

    /// The routes for a path, whatever their method, and the values in it.
    func matches(_ path: String) -> (positions: [Int], values: [String: Substring]) {
        if let positions = literal[path] { return (positions, [:]) }
        let segments = Array(path.split(separator: "/", omittingEmptySubsequences: false).dropFirst())
        let found = routes.indices.compactMap { position in routes[position].match(segments).map { (position, $0) } }
        return (found.map(\.0), found.first?.1 ?? [:])
    }
}
