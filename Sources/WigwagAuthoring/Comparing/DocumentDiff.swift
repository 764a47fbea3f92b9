import Foundation
import WigwagData
import WigwagDomain

/// What changed between two documents, in words. Layout, order of entries and the revision don't count.
package struct DocumentDiff: Sendable {
    package struct Change: Sendable {
        /// A flag's key, `segment NAME`, or `document`.
        package let subject: String
        package let sentences: [String]
    }

    package let changes: [Change]

    package init(from old: DocumentReading, to new: DocumentReading) {
        let (before, after) = (Self.byKey(old), Self.byKey(new))
        let flags = Set(before.keys).union(after.keys).sorted().map {
            Change(subject: $0, sentences: Self.sentences(before[$0], after[$0]))
        }
        let segmentNames = Set([old, new].flatMap { $0.envelope["segments"]?.object?.names(outside: []) ?? [] })
        let segments = segmentNames.sorted().map { name in
            Change(
                subject: "segment \(name)",
                sentences: Self.sentences(ofSegment: [old, new].map { $0.envelope["segments"]?.object?[name] }))
        }
        let settings = Self.sentences(about: ["ttl", "environment"], old.envelope, new.envelope)
        changes = ([Change(subject: "document", sentences: settings)] + segments + flags).filter {
            !$0.sentences.isEmpty
        }
    }

    private static func byKey(_ reading: DocumentReading) -> [String: FlagSummary] {
        Dictionary(uniqueKeysWithValues: FlagSummary.all(in: reading).map { ($0.key, $0) })
    }

    private static func sentences(_ old: FlagSummary?, _ new: FlagSummary?) -> [String] {
        guard let new else { return ["removed, so apps serve their own default"] }
        guard let old else {
            return ["added, serving \(new.value.text)"] + new.rules.map { "rule added: \($0)" }
                + (new.isKilled ? ["killed"] : [])
        }
        var sentences: [String] = []
        if old.isKilled != new.isKilled {
            sentences.append(new.isKilled ? "killed, so everyone gets \(new.entry.otherwise.value.text)" : "revived")
        }
        if old.isBroken != new.isBroken && !new.isKilled {
            sentences.append(new.isBroken ? "now has an error" : "no longer has an error")
        }
        sentences += self.sentences(aboutValue: old.value, new.value)

        // The words leave out salts and long lists, so what is written decides.
        let deciding = ["rules", "enabled"] + Vocabulary.shorthand
        if [old, new].contains(where: { $0.entry.dormant?.fault != nil }) {
            // A killed flag may be broken, and then its rules can only be shown as they are written.
            sentences += self.sentences(about: deciding, old.written.object, new.written.object)
        } else if deciding.contains(where: { old.written.object[$0]?.comparable != new.written.object[$0]?.comparable })
        {
            let (was, now) = (old.rulesIfAlive, new.rulesIfAlive)
            let rules =
                was.filter { !now.contains($0) }.map { "rule removed: \($0)" }
                + now.filter { !was.contains($0) }.map { "rule added: \($0)" }
            sentences +=
                !rules.isEmpty
                ? rules
                : [
                    was == now
                        ? "its rules are written differently, which may change who gets what"
                        : "its rules are in another order"
                ]
        }
        if !old.salts.isEmpty && !new.salts.isEmpty && old.salts != new.salts {
            sentences.append("its salt, or what it buckets by, changes, so other users may be chosen")
        }
        return sentences
            + self.sentences(
                about: ["offValue", "type", "description", "owner", "expires"], old.written.object, new.written.object)
    }

    /// Two objects are compared member by member.
    private static func sentences(aboutValue old: FlagValue?, _ new: FlagValue?, at path: [String] = []) -> [String] {
        guard old != new else { return [] }
        if case .object(let was) = old, case .object(let now) = new {
            return Set(was.keys).union(now.keys).sorted().flatMap {
                sentences(aboutValue: was[$0], now[$0], at: path + [$0])
            }
        }
        guard !path.isEmpty else { return ["the value changes from \(old.text) to \(new.text)"] }
        return [
            "the value's `\(path.joined(separator: "."))` changes from \(old?.description ?? "none") to \(new?.description ?? "none")"
        ]
    }

    private static func sentences(about names: [String], _ old: JSONObject, _ new: JSONObject) -> [String] {
        names.compactMap { name in
            let (was, now) = (old[name]?.comparable, new[name]?.comparable)
            return was == now
                ? nil : "`\(name)` changes from \(was?.description ?? "none") to \(now?.description ?? "none")"
        }
    }

    private static func sentences(ofSegment nodes: [JSONNode?]) -> [String] {
        guard let old = nodes[0] else { return ["added"] }
        guard let new = nodes[1] else { return ["removed"] }
        guard old.comparable != new.comparable else { return [] }
        let (was, now) = (old.listedItems, new.listedItems)
        let parts = [("now lists", now.subtracting(was)), ("no longer lists", was.subtracting(now))].filter {
            !$1.isEmpty
        }.map { verb, items in
            "\(verb) " + items.map(\.description).sorted().prefix(8).joined(separator: ", ")
                + (items.count > 8 ? " and \(items.count - 8) more" : "")
        }
        return parts.isEmpty ? ["its conditions change"] : parts
    }
}

extension FlagSummary {
    /// The salt and the `by` of each percentage and split.
    fileprivate var salts: Set<[String?]> {
        let rules = written.rules.map(\.rule)
        let clauses = rules.flatMap { $0.objects(in: "when").map(\.1) }
        let bucketing = rules.filter { $0["split"] != nil } + clauses.filter { $0["percent"] != nil }
        let shorthand: [[String?]] = written.object["rolloutPercentage"] == nil ? [] : [[key, nil]]
        return Set(bucketing.map { [$0["salt"]?.string ?? key, $0["by"]?.string] } + shorthand)
    }
}

extension JSONNode {
    /// As a value, at any depth.
    fileprivate var comparable: FlagValue {
        switch self {
        case .null, .unreadable: .null
        case .scalar(let value): value
        case .list(let nodes): .array(nodes.map(\.comparable))
        case .object(let object):
            .object(Dictionary(object.members.map { ($0.name, $0.node.comparable) }) { first, _ in first })
        }
    }

    /// The operands of a segment's `in` tests.
    fileprivate var listedItems: Set<FlagValue> {
        Set(
            (list ?? []).flatMap { $0.object?.objects(in: "when") ?? [] }.flatMap {
                $1["in"]?.comparable.elements ?? []
            })
    }
}
