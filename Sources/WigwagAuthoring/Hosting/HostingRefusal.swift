import Foundation
import WigwagData
import WigwagDomain

/// Why a request about a hosted document can't be met.
@_spi(Server) public struct HostingRefusal: Error {
    public enum Kind: Sendable {
        case malformed, notFound, invalid
    }

    public let kind: Kind
    public let message: String
    /// For `invalid`, as `wigwag validate --json` gives them.
    public private(set) var problems: [FlagValue] = []

    /// A broken document can have thousands.
    private static let mostProblems = 100

    init(_ kind: Kind, _ message: String) {
        self.kind = kind
        self.message = message
    }

    init(_ refusal: EditRefusal) {
        let first = refusal.problems.first.map { ($0.flag.map { "\($0): " } ?? "") + $0.summary } ?? ""
        let others = refusal.problems.count - 1
        self.init(refusal.isNotFound ? .notFound : .invalid, first + (others > 0 ? " (and \(others) more)" : ""))
        if kind == .invalid { problems = refusal.problems.prefix(Self.mostProblems).map(\.json) }
    }
}

extension SourceText {
    /// A request's body, which must be JSON in UTF-8.
    init(sent data: Data) throws(HostingRefusal) {
        guard !data.isEmpty else { throw HostingRefusal(.malformed, "the body is empty, and JSON is needed") }
        if let problem = Problem(syntaxOf: data, called: "body") { throw HostingRefusal(.malformed, problem.summary) }
        guard let text = SourceText(data) else { throw HostingRefusal(.malformed, "the body is not in UTF-8") }
        self = text
    }
}

extension FlagValue {
    /// A request's body.
    @_spi(Server) public init(sent data: Data) throws(HostingRefusal) {
        guard let value = try? JSONDecoder().decode(FlagValue.self, from: data) else {
            _ = try SourceText(sent: data)
            throw HostingRefusal(.malformed, "the body is nested too deep, or has a number that is too large")
        }
        self = value
    }
}
