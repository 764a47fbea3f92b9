import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Finds the long lists of people in an import, which every copy of the app would download, and can make them private.
///
/// A user whose membership is unknown is not in a private segment. So a list that keeps people out of something, which is
/// an exclusion, always stays public. So does every other condition of a segment, which then goes on working offline.
struct PeopleLists {
    struct List: Sendable {
        /// The name of its segment or, while it stands in a flag's own rule, that flag's key.
        let name: String
        let count: Int
        let isPrivate: Bool
        let isExclusion: Bool
    }

    private static let shortestLongList = 20
    /// The most rules that one may become when its segments are taken apart.
    private static let maximumCopies = 64

    private(set) var translation: Translation
    private(set) var lists: [List] = []
    private let makesPrivate: Bool
    private let exclusions: Exclusions
    private var segmentNames: Set<String>
    /// The attributes that the private segments read.
    private var sentAttributes: Set<String> = []

    init(in translation: Translation, makingPrivate: Bool) throws(ImportRefusal) {
        (self.translation, makesPrivate) = (translation, makingPrivate)
        (exclusions, segmentNames) = (Exclusions(in: translation.entries), Set(translation.segments.map(\.name)))
        self.translation.segments = []
        var parts: [String: [[JSON]]] = [:]
        for segment in translation.segments { parts[segment.name] = add(segment) }
        for (index, entry) in translation.entries.enumerated() {
            self.translation.entries[index] = try Self.replacingSegments(in: findLists(inRulesOf: entry), with: parts)
        }
    }

    var notes: [String] {
        func names(_ test: (List) -> Bool) -> String? {
            let found = lists.filter(test).map { "`\($0.name)` (\($0.count))" }
            return found.isEmpty
                ? nil : (found.prefix(20) + (found.count > 20 ? ["\(found.count - 20) more"] : [])).listed
        }
        let sent = sentAttributes.sorted().map(\.quoted).joined(separator: ", ")
        return [
            names { !$0.isPrivate && !$0.isExclusion }.map {
                "Anyone with the app can read these long lists of people: \($0). Import with --private to keep them on the server."
            },
            names(\.isPrivate).map {
                "These segments are private: \($0). Nobody is a member unless the app sets `PrivateSegments(sending: [\(sent)])`, "
                    + "and an attribute that is a list never matches one."
            },
            names(\.isExclusion).map {
                "These lists of people keep users out of something, or may, so they can't be private, and anyone with the app can read them: \($0)."
            },
        ].compactMap { $0 }
    }

    /// Adds a segment. If its lists have to be taken out of it, returns the alternatives that stand for it in a rule.
    private mutating func add(_ segment: JSON.Member) -> [[JSON]]? {
        let items = segment.value.elements.map { $0.elements(of: "when") }
        let people = items.joined().filter { $0.peopleCount > 0 }.distinct()
        let (kept, keptOut) = (people.filter { $0["not"] == nil }, people.filter { $0["not"] != nil })
        let isExclusion = exclusions.segments.contains(segment.name)
        let (keptCount, keptOutCount) = (kept.map(\.peopleCount).reduce(0, +), keptOut.map(\.peopleCount).reduce(0, +))
        let hides = makesPrivate && !isExclusion && keptCount >= Self.shortestLongList
        if keptOutCount >= Self.shortestLongList { note(segment.name, count: keptOutCount, isExclusion: true) }
        guard hides else {
            if keptCount >= Self.shortestLongList { note(segment.name, count: keptCount, isExclusion: isExclusion) }
            translation.segments.append(segment)
            return nil
        }
        // The items that are only a list keep the segment's name.
        let (plain, others) = (
            items.filter { $0.count == 1 && kept.contains($0[0]) }, items.filter { !$0.contains(where: kept.contains) }
        )
        var (alternatives, name) = ([[JSON]](), Optional(segment.name))
        func nextName() -> String { name.take() ?? unusedName("\(segment.name): people") }
        if !plain.isEmpty { alternatives.append([hide(plain.map { $0[0] }, as: nextName())]) }
        var hidden: [JSON: JSON] = [:]
        for item in items where item.count > 1 && item.contains(where: kept.contains) {
            for list in item where kept.contains(list) && hidden[list] == nil {
                hidden[list] = hide([list], as: nextName())
            }
            alternatives.append(item.map { hidden[$0] ?? $0 })
        }
        if !others.isEmpty { alternatives.append([addSegment(unusedName("\(segment.name): rules"), items: others)]) }
        return plain.count == items.count ? nil : alternatives
    }

    /// Returns the entry, with a private segment in place of each list that is made one.
    private mutating func findLists(inRulesOf entry: JSON) -> JSON {
        let key = entry.entryKey ?? ""
        // One list can stand in several rules, as it does in a rollout and its fallback.
        let uses = zip(entry.elements(of: "rules"), Exclusions.withholding(in: entry)).flatMap { rule, withholds in
            rule.elements(of: "when").filter { $0.peopleCount >= Self.shortestLongList }.map { ($0, withholds) }
        }
        var hidden: [JSON: JSON] = [:]
        for list in uses.map(\.0).distinct() {
            let isExclusion = list["not"] != nil || exclusions.flags.contains(key) || uses.contains { $0 == list && $1 }
            if makesPrivate && !isExclusion {
                hidden[list] = hide([list], as: unusedName("\(key): people"))
            } else {
                note(key, count: list.peopleCount, isExclusion: isExclusion)
            }
        }
        return hidden.isEmpty ? entry : entry.replacingClauses { hidden[$0] ?? $0 }
    }

    /// Repeats each rule for every alternative of the segments that have been taken apart.
    private static func replacingSegments(in entry: JSON, with parts: [String: [[JSON]]]) throws(ImportRefusal) -> JSON
    {
        guard entry.operands(of: "segment").contains(where: { parts[$0] != nil }) else { return entry }
        var (entry, rules) = (entry, [JSON]())
        for rule in entry.elements(of: "rules") {
            func alternatives(of clause: JSON) -> [[JSON]]? { clause["segment"]?.string.flatMap { parts[$0] } }
            // The rule's own clauses stay first, since an edit takes its first percentage for its share.
            var copies = [rule.elements(of: "when").filter { alternatives(of: $0) == nil }]
            for choices in rule.elements(of: "when").compactMap(alternatives) {
                guard copies.count * choices.count <= maximumCopies else {
                    throw ImportRefusal(
                        message:
                            "the lists that `\(entry.entryKey ?? "")` uses are mixed with too many other conditions to be made private; import without --private, and use `wigwag make-private`"
                    )
                }
                copies = copies.flatMap { copy in choices.map { copy + $0 } }
            }
            rules += copies.map { clauses in
                var copy = rule
                if !clauses.isEmpty { copy["when"] = .list(clauses) }
                return copy
            }
        }
        entry["rules"] = .list(rules)
        return entry
    }

    private mutating func note(_ name: String, count: Int, isExclusion: Bool) {
        lists.append(List(name: name, count: count, isPrivate: false, isExclusion: isExclusion))
    }

    /// Adds a private segment of these lists, and returns the clause that names it.
    private mutating func hide(_ clauses: [JSON], as name: String) -> JSON {
        lists.append(
            List(name: name, count: clauses.map(\.peopleCount).reduce(0, +), isPrivate: true, isExclusion: false))
        sentAttributes.formUnion(clauses.compactMap { $0["attribute"]?.string })
        return addSegment(name, items: clauses.map { [$0] })
    }

    private mutating func addSegment(_ name: String, items: [[JSON]]) -> JSON {
        translation.segments.append(.init(name, .list(items.map { .object([.init("when", .list($0))]) })))
        return JSON(["segment": .string(name)])
    }

    private mutating func unusedName(_ name: String) -> String {
        var (unique, number) = (name, 1)
        while !segmentNames.insert(unique).inserted {
            number += 1
            unique = "\(name) \(number)"
        }
        return unique
    }
}

extension JSON {
    private static let personalEndings = [
        "userid", "uid", "deviceid", "installid", "sessionid", "anonymousid", "customerid", "accountid", "memberid",
        ".key", "username",
    ]

    /// How many people this clause lists. The attribute's name, or an address among the items, shows that they are people.
    fileprivate var peopleCount: Int {
        guard let items = self["in"]?.items, let attribute = self["attribute"]?.string else { return 0 }
        let name = attribute.lowercased().filter { $0.isLetter || $0 == "." }
        let isPersonal =
            Self.personalEndings.contains(where: name.hasSuffix) || ["mail", "phone"].contains { name.contains($0) }
        return isPersonal || items.prefix(20).contains { $0.string?.dropFirst().contains("@") == true }
            ? items.count { _ in true } : 0
    }
}
