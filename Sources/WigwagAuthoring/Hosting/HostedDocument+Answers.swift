import Foundation
import WigwagData
import WigwagDomain

/// What one flag serves to a context.
@_spi(Server) public struct HostedAnswer: Sendable {
    public let key: String
    /// Nil means the app's own default.
    public let value: FlagValue?
    public let kind: ValueKind?
    public let reason: EvaluationReason
    /// The variant's name, else the rule's name or number. Nil if no rule gave the answer.
    public let origin: String?
}

extension HostedDocument {
    /// For one flag, or for all.
    public func answers(of key: String? = nil, for context: FlagContext, at time: Date) throws(HostingRefusal)
        -> [HostedAnswer]
    {
        let subject = Subject(context)
        var notes = EvaluationNotes(at: time)
        return try positions(of: key).map { position in
            let answer = reading.document.answer(at: position, subject, &notes)
            return HostedAnswer(
                key: flags[position].key, value: answer.value, kind: kinds[position], reason: answer.reason,
                origin: answer.variant ?? answer.rule ?? answer.ruleIndex.map { "rule \($0 + 1)" })
        }
    }

    /// As `wigwag eval --explain --json` gives it. `time` is written as in a document.
    public func explanation(of key: String?, for context: FlagContext, at time: String?, now: Date)
        throws(HostingRefusal) -> FlagValue
    {
        guard let time = time.map(Timestamp.parse) ?? now else {
            throw HostingRefusal(.malformed, "`at` needs a date or a time with a zone, like 2027-03-01T09:00:00Z")
        }
        return reading.document.report(of: try positions(of: key), for: context, at: time, explains: true)
    }

    private func positions(of key: String?) throws(HostingRefusal) -> Range<Int> {
        guard let key else { return flags.indices }
        guard let position = reading.document.position(ofKey: key) else {
            throw HostingRefusal(.notFound, "there is no flag `\(key)`")
        }
        return position..<position + 1
    }
}
