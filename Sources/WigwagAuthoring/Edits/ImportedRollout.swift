import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// A rollout that an importer has written as several rules, or as a split of two variants, with a vendor's `hash`.
///
/// It has a rule for each alternative of its audience, and all of those place users alike. Fallbacks may follow, which say
/// what the vendor did for users who lack the ID. A plain change of percentage moves all of these rules, as the vendor would
/// have. Targeting, a ramp and a guard each need one rule with a percentage, so they turn a split into that, and remove the
/// fallback.
package struct ImportedRollout {
    /// What follows a feature's key in the key of the flag that has its variants.
    package static let variantSuffix = ".variant"

    let mainRules: Range<Int>
    private let fallbacks: Range<Int>
    private let first: JSON
    /// In a split, the position of the variant that is being rolled out.
    private let variant: Int?

    /// The name of the fallback of a rule.
    package static func fallbackName(of rule: String?, by attribute: String) -> String {
        (rule.map { "\($0), " } ?? "") + "without \(attribute)"
    }

    /// Nil unless the entry's one rollout has that shape. `value` is what is being rolled out, if the edit says.
    init?(in entry: JSON, serving value: JSON?) {
        let rules = entry.elements(of: "rules")
        func variant(in rule: JSON) -> Int? {
            let variants = rule.elements(of: "split")
            guard variants.count == 2, rule["hash"] != nil, entry[StudyReader.experimentMember] == nil else {
                return nil
            }
            return variants.firstIndex { $0["value"] == value ?? .true }
        }
        let shares = rules.indices.filter {
            rules[$0].isShare(whenRollingOut: value) || variant(in: rules[$0]) != nil
        }
        let named = shares.first { rules[$0]["name"]?.string == StudyReader.rolloutRule }
        guard let start = named ?? shares.first, let by = rules[start].hashedShare?["by"]?.string else { return nil }
        first = rules[start]
        let outline = first.outline
        let main = rules[start...].prefix { $0.outline == outline }
        mainRules = main.indices
        fallbacks = main.endIndex..<rules[main.endIndex...].prefix { $0.isFallback(of: main, by: by) }.endIndex
        self.variant = variant(in: first)
        guard named != nil || shares.last ?? 0 < fallbacks.upperBound, ruleCount > 1 || self.variant != nil else {
            return nil
        }
    }

    var ruleCount: Int { mainRules.count + fallbacks.count }

    /// What the author should know once the rollout has become one rule.
    func notes(onSimplifying key: String) -> [String] {
        guard !fallbacks.isEmpty, let by = first.hashedShare?["by"]?.string else { return [] }
        return ["`\(key)` had a rule for users without `\(by)`. It is removed, so they are now outside the rollout."]
    }

    /// Gives every rule the new percentage, and changes nothing else about who is in.
    func move(to percent: Double, serving value: JSON?, in entry: inout JSON) throws(EditRefusal) {
        var rules = entry.elements(of: "rules")
        let weighted = try variant.map { (variant) throws(EditRefusal) in try reweighted(variant, to: percent) }
        for index in mainRules.lowerBound..<fallbacks.upperBound {
            var clauses = rules[index].elements(of: "when")
            if let weighted, rules[index]["split"] != nil {
                rules[index]["split"] = .list(weighted)
            } else if let weighted {
                // Users without an ID get the first variant that has any weight.
                rules[index]["value"] = weighted.first { $0["weight"]?.scalar != 0 }?["value"]
            } else if let share = clauses.firstIndex(where: \.isPercent) {
                clauses[share]["percent"] = .percentOperand(percent)
                rules[index]["when"] = .list(clauses)
                rules[index]["value"] = value ?? rules[index]["value"]
            }
        }
        entry["rules"] = .list(rules)
    }

    /// Rewrites the rollout as the one rule with a percentage that `Rollout` can edit.
    func simplify(in entry: inout JSON) throws(EditRefusal) {
        guard mainRules.count == 1 else {
            throw EditRefusal(
                "the imported rollout has a rule for each alternative of its audience",
                fix: "give only a percentage, or make those one rule")
        }
        var rules = entry.elements(of: "rules")
        let isLast = fallbacks.upperBound == rules.count
        rules.replaceSubrange(
            mainRules.lowerBound..<fallbacks.upperBound,
            with: try variant == nil ? [first] : asPercentage(in: entry, isLast: isLast))
        entry["rules"] = .list(rules)
    }

    private func reweighted(_ position: Int, to percent: Double) throws(EditRefusal) -> [JSON] {
        var variants = first.elements(of: "split")
        var total = variants.compactMap { $0["weight"]?.scalar?.number }.reduce(0, +)
        // Unleash's buckets depend on the total, so its split keeps it. Any other can be divided as finely as is asked.
        if abs((total * percent / 100).remainder(dividingBy: 1)) > 1e-6 {
            guard !isUnleashSplit else {
                throw EditRefusal(
                    "the split's weights add up to \(FlagValue.double(total)), which can't be divided so, and another total would reshuffle its users",
                    fix: "choose a percentage that gives a whole weight")
            }
            total = Double(Split.totalWeightRange.upperBound)
        }
        let weight = (total * percent / 100).rounded()
        variants[position]["weight"] = JSON(.double(weight))
        variants[1 - position]["weight"] = JSON(.double(total - weight))
        return variants
    }

    /// The split as a percentage with the same buckets, and a rule for the rest of its audience if that needs one.
    private func asPercentage(in entry: JSON, isLast: Bool) throws(EditRefusal) -> [JSON] {
        let variants = first.elements(of: "split")
        let audience = first.elements(of: "when")
        guard variant == 0, !isUnleashSplit else {
            throw EditRefusal(
                "the imported split can't become a percentage without moving users to the other side",
                fix: "give only a percentage, or remove the split to start again with Wigwag's own buckets")
        }
        var share = JSON(["percent": 0])
        for name in Vocabulary.bucketing { share[name] = first[name] }
        var (inside, outside) = (JSON(["name": .string(StudyReader.rolloutRule)]), JSON.object([]))
        // A rule's first percentage is its share, so it goes before any that narrows the audience.
        let place = audience.firstIndex(where: \.isPercent) ?? audience.count
        (inside["when"], inside["value"]) = (
            .list(audience[..<place] + [share] + audience[place...]), variants[0]["value"]
        )
        (outside["when"], outside["value"]) = (first["when"], variants[1]["value"])
        // Later edits learn the flag's prerequisites from its default rule, so that one stays.
        if DefaultRule.positions(in: entry).contains(mainRules.lowerBound) {
            outside["name"] = first["name"]
            return [inside, outside]
        }
        return isLast && entry["value"] == outside["value"] ? [inside] : [inside, outside]
    }

    private var isUnleashSplit: Bool { first["hash"]?.string == VendorHash.Scheme.unleash.rawValue }
}

extension DocumentEditor {
    /// An imported feature's variants can be chosen by a copy of its percentage, which an edit of the feature leaves behind.
    mutating func warnOfCopiedShare(of key: String) {
        let variants = key + ImportedRollout.variantSuffix
        guard let copy = original.entry(for: variants)?.json,
            let shares = original.entry(for: key)?.json.elements(of: "rules").compactMap(\.hashedShare),
            copy.elements(of: "rules").contains(where: { $0.objects(in: "when").contains { shares.contains($0.json) } })
        else { return }
        warnings.append(
            Problem(
                .warning,
                "`\(variants)` has a copy of the old percentage, so the users who are added get another strategy's variant, or none",
                fix: "give its rules the new percentage too", flag: key))
    }
}

extension JSON {
    /// The rule itself if it is a split with a `hash`, or else its percentage if that has one.
    fileprivate var hashedShare: JSON? {
        self["hash"] != nil ? self : percentClause.flatMap { $0["hash"] == nil ? nil : $0 }
    }

    /// A fallback has the name of one. It also has the conditions of a split, or a percentage with the same salt.
    fileprivate func isFallback(of rules: ArraySlice<JSON>, by attribute: String) -> Bool {
        let ending = ImportedRollout.fallbackName(of: nil, by: attribute)
        guard let name = self["name"]?.string, name == ending || name.hasSuffix(", " + ending) else { return false }
        return rules.contains {
            $0["split"] != nil ? $0["when"] == self["when"] : hashedShare?["salt"] == $0.hashedShare?["salt"]
        }
    }

    /// The rule without any condition but its percentage.
    fileprivate var outline: JSON {
        var rule = self
        rule["when"] = percentClause
        return rule
    }
}
