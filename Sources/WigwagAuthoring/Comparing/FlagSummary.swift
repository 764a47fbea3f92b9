import Foundation
import WigwagData
import WigwagDomain

/// A flag in a document, in the terms that people and tools ask about.
package struct FlagSummary: Sendable {
    let written: WrittenEntry
    let entry: Entry
    /// To a reader `1.0` is `1`. Its author meant a `number`.
    private var hasDecimalPoint = false

    package static func all(in reading: DocumentReading) -> [FlagSummary] {
        zip(reading.written, reading.document.entries).map { FlagSummary(written: $0, entry: $1) }
    }

    /// With the text that was read, which tells `1.0` from `1`.
    package static func all(in reading: DocumentReading, writtenAs data: Data) -> [FlagSummary] {
        var flags = all(in: reading)
        guard flags.contains(where: { $0.kind == .integer }), let text = SourceText(data) else { return flags }
        let keys = Set(JSONTree(text).entries.filter { $0["value"]?.hasDecimalPoint == true }.compactMap(\.key))
        for index in flags.indices { flags[index].hasDecimalPoint = keys.contains(flags[index].key) }
        return flags
    }

    private init(written: WrittenEntry, entry: Entry) {
        self.written = written
        self.entry = entry
    }

    package var key: String { written.key }
    package var isKilled: Bool { written.isKilled }
    package var isBroken: Bool { entry.fault != nil }

    /// `description`, `owner` or `expires`.
    package func detail(_ name: String) -> String? { written.object[name]?.string }

    /// What is served when no rule matches and the flag is not killed.
    package var value: FlagValue? { written.object["enabled"] == nil ? written.object["value"]?.value : false }

    /// The declared type, else that of its values. Nil if it has neither.
    package var kind: ValueKind? {
        if let declared = written.object["type"]?.string.flatMap(ValueKind.init) { return declared }
        let kinds = valueKinds
        return (hasDecimalPoint || kinds.contains(.number)) && kinds.first == .integer ? .number : kinds.first
    }

    /// Whether an app that declares this type can read every value of the flag.
    func suits(_ declared: ValueKind) -> Bool {
        Set(valueKinds).isSubset(of: declared == .number ? [.integer, .number] : [declared])
    }

    private var valueKinds: [ValueKind] {
        var kinds: [ValueKind] = written.object["enabled"] == nil ? [] : [.boolean]
        written.forEachValue { node, _ in if let value = node.value { kinds.append(ValueKind(of: value)) } }
        return kinds
    }

    /// Each rule that a reader understands, in words.
    package var rules: [String] { entry.rules.map(\.description) }
    var rulesIfAlive: [String] { (entry.dormant ?? entry).rules.map(\.description) }

    /// Every value that someone can be served from `now` on, with nil for the app's default.
    func reachableValues(from now: Date) -> Set<FlagValue?> {
        var values: Set<FlagValue?> = []
        for rule in entry.rules {
            let verdicts = rule.clauses.map { $0.verdict(from: now) }
            guard !verdicts.contains(false) else { continue }
            values.formUnion(rule.answers.map(\.value))
            if case .answer = rule.serving, !verdicts.contains(nil) { return values }
        }
        return values.union([entry.otherwise.value])
    }

    /// Whether a flag that had rules, or a Boolean that is on, now gives everyone one value.
    func hasReachedEveryone(at now: Date) -> Bool {
        let values = reachableValues(from: now)
        return !isKilled && !isBroken && !entry.rules.isEmpty && values.count == 1 && values != [entry.otherwise.value]
    }
}

extension Clause {
    /// What the clause gives everyone from `now` on, if that is one thing.
    func verdict(from now: Date) -> Bool? {
        let result: Bool? =
            switch test {
            case .percent(Bucketing.everyone, _): true
            case .percent(let range, _) where range.isEmpty && !isNegated: false
            case .time(nil, let comparison, let moment) where moment <= now.timeIntervalSinceReferenceDate:
                comparison == .atLeast
            default: nil
            }
        return result.map { $0 != isNegated }
    }
}

extension Rule: CustomStringConvertible {
    package var description: String {
        let served =
            switch serving {
            case .answer(let answer): answer.value.text
            case .split(let split):
                "a split of "
                    + split.variants.map { "\($0.answer.variant ?? "") = \($0.answer.value.text) (\($0.weight))" }
                    .joined(separator: ", ")
            }
        let condition =
            clauses.isEmpty ? "for everyone" : "when " + clauses.map(\.description).joined(separator: " and ")
        return (name.map { "\"\($0)\": " } ?? "") + "\(served) \(condition)"
    }
}

extension FlagValue? {
    /// A served value in words.
    package var text: String { self?.description ?? "the app's default" }
}
