import Foundation
import WigwagData
import WigwagDomain

/// One revision of an environment's document. `Hosting/` is all that the server, a package of its own, sees of this one.
@_spi(Server) public struct HostedDocument: Sendable {
    /// The most that a client downloads.
    public static let maximumSize = DocumentLimits.bytes

    public let data: Data
    let reading: DocumentReading
    /// In step with the document's entries.
    let flags: [FlagSummary]
    let kinds: [ValueKind?]

    public init(_ data: Data) throws(HostingRefusal) {
        do {
            reading = try DocumentReading(data)
        } catch {
            throw HostingRefusal(EditRefusal([Problem(error, of: data)]))
        }
        self.data = data
        flags = FlagSummary.all(in: reading, writtenAs: data)
        kinds = flags.map(\.kind)
    }

    /// Revision 1, with no flags.
    public static func blank(for environment: String) throws(HostingRefusal) -> HostedDocument {
        let tree = JSONTree(["schema": 1, "revision": 1, "environment": .string(environment), "flags": []])
        return try HostedDocument(Data(DocumentLayout.text(of: tree).utf8))
    }

    public var flagCount: Int { flags.count }
    public var killedKeys: Set<String> { Set(flags.filter(\.isKilled).map(\.key)) }

    /// Each flag as `wigwag list --json` gives it.
    public var summaries: [FlagValue] { flags.map(\.json) }

    /// Each problem as `wigwag validate --json` gives it.
    public func problems(at now: Date) -> [FlagValue] { Validation(data, at: now).problems.map(\.json) }

    /// Each change as `wigwag diff --json` gives it.
    public func changes(since old: HostedDocument) -> [FlagValue] {
        DocumentDiff(from: old.reading, to: reading).changes.map(\.json)
    }
}
