import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// A flag's rules or a segment's items, as they are written.
struct RuleList {
    let rules: [JSON]
    let isSegment: Bool
    /// The default salt.
    let salt: String
    /// Describes a rule in words, or returns nil if the rule is invalid.
    let words: (JSON, Detail) -> String?

    /// An entry written in shorthand is treated as the single equivalent rule.
    init(_ flag: FlagSummary?) {
        let entry = flag?.written.json
        rules =
            entry?["enabled"]?.bool == true
            ? [.object([.init("when", .list(entry?.shorthandClauses ?? [])), .init("value", .true)])]
            : entry?.elements(of: "rules") ?? []
        (isSegment, salt) = (false, flag?.key ?? "")
        words = { json, detail in
            var defects: [Defect] = []
            let rule = flag?.reader.readRule(json, at: 0, key: flag?.key ?? "", defects: &defects)
            return defects.isEmpty ? rule?.words(detail) : nil
        }
    }

    init(segment name: String, _ items: JSON) {
        (rules, isSegment, salt) = (Array(items.elements), true, name)
        words = { item, _ in
            let segment = DocumentReader.compile(segment: .init(name, .list([item]))).segment
            return segment.isMalformed ? nil : segment.items.first?.words
        }
    }

    func path(to index: Int) -> JSONPath { isSegment ? [.index(index)] : [.member("rules"), .index(index)] }

    /// The salt, the `by` and the `hash` of each percentage and split in some rules.
    func bucketing(of rules: [JSON]) -> [FlagValue] {
        rules.flatMap {
            $0.objects(in: "when").map(\.json).filter { $0["percent"] != nil } + ($0["split"] == nil ? [] : [$0])
        }.map { holder in
            var members: [String: FlagValue] = [
                "salt": .string(holder["salt"]?.string ?? salt), "by": (holder["by"]?.string).attributeValue,
            ]
            members["hash"] = holder["hash"]?.scalar
            // Unleash takes a remainder by the sum of the weights, so another sum reshuffles everyone.
            if holder["hash"]?.string == VendorHash.Scheme.unleash.rawValue, let variants = holder["split"]?.elements {
                members["total"] = .double(variants.compactMap { $0["weight"]?.scalar?.number }.reduce(0, +))
            }
            return .object(members)
        }
    }
}

extension DocumentComparison {
    mutating func compare(_ old: RuleList, _ new: RuleList) {
        // Pair an old rule with a new one if it is unchanged, differs only in its lists, or keeps its name, a long list
        // or its position.
        var pairs = Pairing(old.rules.indices, new.rules.indices)
        for key: (JSON) -> JSON? in [{ $0 }, \.withoutLists, { $0["name"] }] {
            pairs.match {
                key(old.rules[$0])
            } to: {
                key(new.rules[$0])
            }
        }
        for key in TextList.matchingKeys {
            pairs.match {
                old.rules[$0].longList.flatMap(key)
            } to: {
                new.rules[$0].longList.flatMap(key)
            }
        }
        pairs.matchByPlace()
        let edited = pairs.matched.filter { old.rules[$0.old] != new.rules[$0.new] }
        var (removed, added, inside) = (pairs.removed, pairs.added, DocumentComparison(detail: detail))
        var isRebucketed = false
        for (from, to) in edited {
            let (was, now, before) = (old.rules[from], new.rules[to], inside.differences.count)
            guard let oldWords = old.words(was, detail), let newWords = new.words(now, detail) else {
                inside.compare(value: was, now, at: new.path(to: to))
                continue
            }
            let isSpeltOut = inside.compare(insideRule: was, now, at: to, of: new)
            let salts = (old: old.bucketing(of: [was]), new: new.bucketing(of: [now]))
            let movesUsers = !salts.old.isEmpty && !salts.new.isEmpty && salts.old != salts.new
            isRebucketed = isRebucketed || movesUsers
            if oldWords != newWords && !isSpeltOut {
                removed.append(from)
                added.append(to)
            } else if inside.differences.count == before && !movesUsers {
                inside.differences.append(Difference(kind: .rewritten, path: new.path(to: to), from: was, to: now))
            }
        }

        let (inserted, lastKept) = (Set(pairs.added), pairs.matched.last?.new ?? 0)
        for index in removed.sorted() {
            differences.append(
                Difference(
                    kind: old.isSegment ? .conditionRemoved : .ruleRemoved, path: old.path(to: index),
                    from: old.rules[index], label: label(index, of: old)))
        }
        for index in added.sorted() {
            // The first matching rule wins, so give the position of a rule that is inserted before others.
            let place =
                !new.isSegment && index < lastKept && inserted.contains(index)
                ? " (rule \(index + 1) of \(new.rules.count))" : ""
            differences.append(
                Difference(
                    kind: new.isSegment ? .conditionAdded : .ruleAdded, path: new.path(to: index), to: new.rules[index],
                    label: label(index, of: new) + place))
        }
        differences += inside.differences
        if case let order = pairs.matched.map(\.old), !new.isSegment, order != order.sorted() {
            differences.append(Difference(kind: .reordered, path: [.member("rules")], to: JSON(order.attributeValue)))
        }
        let salts = (old: old.bucketing(of: old.rules), new: new.bucketing(of: new.rules))
        // A percentage or a split that is only added, or only removed, leaves the others' users where they were.
        let (before, after) = (Set(salts.old), Set(salts.new))
        if isRebucketed || !before.isSubset(of: after) && !after.isSubset(of: before) {
            differences.append(
                Difference(kind: .rebucketed, from: JSON(.array(salts.old)), to: JSON(.array(salts.new))))
        }
    }

    /// A rule's description truncates long lists, so at full detail such a rule is shown as its JSON.
    private func label(_ index: Int, of list: RuleList) -> String {
        let rule = list.rules[index]
        let isCutShort = detail == .full && rule.longList != nil
        return (isCutShort ? nil : list.words(rule, detail)) ?? detail.words(for: rule)
    }

    /// Records changes inside long lists and large values, which a rule's description would hide. Returns true if
    /// nothing else differs, so that the rule needn't be printed again.
    private mutating func compare(insideRule old: JSON, _ new: JSON, at index: Int, of rules: RuleList) -> Bool {
        let (was, now, path) = (old.lists, new.lists, rules.path(to: index))
        var pairs = Pairing(was.indices, now.indices)
        for key in [\.clause, \.clause.withoutList] + TextList.matchingKeys {
            pairs.match {
                key(was[$0])
            } to: {
                key(now[$0])
            }
        }
        let changed = pairs.matched.map { (old: was[$0.old], new: now[$0.new]) }.filter { $0.old.items != $0.new.items }
        let long = changed.filter { $0.old.items.isLongList || $0.new.items.isLongList }
        let isOnlyLists = old.withoutLists == new.withoutLists && (rules.isSegment || !long.isEmpty)
        for (old, list) in isOnlyLists ? changed : long {
            let (attribute, isNegated) = (list.clause["attribute"]?.string ?? "", list.clause["not"]?.bool == true)
            let isObvious =
                rules.isSegment && rules.rules.count == 1 && now.count == 1 && list.test == "in" && !isNegated
            let label =
                "`\(attribute) \(isNegated ? "not " : "")\(list.test)` in \(rules.isSegment ? "condition" : "rule") \(index + 1)"
            compare(
                items: old.distinctItems, list.distinctItems,
                at: path.appending(.member("when"), .index(list.index), .member(list.test)),
                label: isObvious ? "" : label)
        }
        let variants = zip(old.objects(in: "split"), new.objects(in: "split")).map {
            ($0.json, $1.json, path.appending(.member("split"), .index($1.index)))
        }
        for (old, new, path) in [(old, new, path)] + variants
        where [old, new].contains(where: { $0["value"].map(detail.isTooLarge) == true }) {
            compare(value: old["value"], new["value"], at: path.appending(.member("value")))
        }
        return isOnlyLists
    }
}

/// A clause that tests a list of texts.
private struct TextList {
    /// Key functions for pairing lists. An old and a new list with an equal key are treated as the same list.
    static var matchingKeys: [(TextList) -> JSON?] {
        [{ $0.items.items.first { _ in true } }, { $0.items.items.reduce(nil) { $1 } }, { $0.clause["attribute"] }]
    }

    let index: Int
    let clause: JSON
    let test: String
    let items: JSON

    /// The items without repeats, which make no difference to whom a clause matches.
    var distinctItems: JSON { .list(items.items.distinct()) }
}

extension JSON {
    private static let listTests = TextMatcher.Operation.allCases.map(\.rawValue)

    /// The clauses of a rule that test a list of texts.
    fileprivate var lists: [TextList] {
        objects(in: "when").flatMap { index, clause in
            Self.listTests.compactMap { test in
                clause[test].map { TextList(index: index, clause: clause, test: test, items: $0) }
            }
        }
    }

    fileprivate var longList: TextList? { lists.first { $0.items.isLongList } }

    /// A clause with its list emptied.
    fileprivate var withoutList: JSON? {
        kind == .object
            ? .object(
                members.map {
                    Self.listTests.contains($0.name) && $0.value.kind != .null ? .init($0.name, .list([])) : $0
                }) : self
    }

    /// A rule with each of its clauses' lists emptied.
    fileprivate var withoutLists: JSON? {
        var rule = self
        if let when = self["when"], when.kind == .list { rule["when"] = .list(when.elements.compactMap(\.withoutList)) }
        return rule
    }
}
