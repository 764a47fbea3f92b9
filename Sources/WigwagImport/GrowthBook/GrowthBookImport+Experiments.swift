import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension GrowthBookImport {
    private static let maximumVariations = 100

    /// The rules for an experiment. A contextual bandit has one for each of its contexts, each with that context's weights.
    mutating func experiment(_ rule: JSON, variations: [JSON], of key: String, label: String, when audience: Condition)
        throws(Obstacle) -> [RuleDraft]
    {
        let name = rule["key"]?.nonEmptyText ?? key
        guard variations.count <= Self.maximumVariations else {
            throw Obstacle(
                cause: "it has more than \(Self.maximumVariations) variations", advice: "write the split by hand")
        }
        guard variations.count > 1, let hash = try hash(of: rule, seed: rule["seed"]?.nonEmptyText ?? name) else {
            return []
        }
        draft.note(
            "Experiments keep their variations and their users, but not their metrics, their results or any sticky buckets."
        )
        if rule["disableStickyBucketing"]?.bool != true,
            ["fallbackAttribute", "bucketVersion", "minBucketVersion"].contains(where: { rule[$0] != nil })
        {
            draft.lose(
                key, "\(label) now places everyone by the hash",
                Obstacle(
                    cause: "sticky buckets are stored assignments, which aren't in the file",
                    advice: "if the app used them, finish the experiment before you move"))
        }
        var parts = [audience]
        if let namespace = rule["namespace"].map({ Array($0.elements) }),
            rule["filters"] == nil || sdk.isPython && rule.elements(of: "filters").isEmpty
        {
            guard let title = namespace.first?.string,
                let inner = try GrowthBookHash(
                    version: 1, seed: "__" + title, attribute: hash.placing.attribute, sdk: sdk)
            else { throw .malformed("its namespace") }
            parts.append(inner.users(in: try inner.places(namespace.dropFirst())))
        }

        var contexts: [(condition: Condition, weights: JSON?)] = []
        if let reference = rule["contextualBanditRef"]?.string {
            draft.note("A contextual bandit keeps the weights that it had when the file was made.")
            contexts = (export.bandits?[reference]?.elements(of: "contexts") ?? []).map {
                (conditions.translate($0["condition"]), $0["weights"] ?? rule["weights"])
            }
        }
        guard contexts.count <= Self.maximumVariations else { throw .tooIntricate }
        var (rules, earlier) = ([RuleDraft](), [Condition]())
        for context in contexts + [(.always, rule["weights"])] {
            let ranges =
                try rule["ranges"]?.elements.map { (range) throws(Obstacle) in try hash.places(range.elements) }
                ?? hash.places(
                    ofVariations: variations.count, weights: context.weights,
                    coverage: rule["coverage"]?.scalar?.number ?? 1)
            let steps = Self.steps(
                for: ranges, of: rule, variations: variations, named: rule["name"]?.nonEmptyText ?? name, hash: hash)
            rules.append(
                RuleDraft(label: label, condition: .all(parts + [context.condition, !.any(earlier)]), steps: steps))
            if context.condition.isAlways { break }
            // A context whose split takes everyone leaves nobody for the next, so the next needn't exclude it.
            if steps.count != 1 || !steps[0].condition.isAlways { earlier.append(context.condition) }
        }
        return rules
    }

    /// One split if the ranges follow each other from 0 to 1. Otherwise each range has a percentage, with a split of one
    /// variant, so that the variation's name is still reported.
    private static func steps(
        for ranges: [Range<Int>], of rule: JSON, variations: [JSON], named name: String, hash: GrowthBookHash
    )
        -> [RuleDraft.Step]
    {
        let meta = rule.elements(of: "meta")
        let ranges = ranges.prefix(variations.count)
        var variants = zip(ranges, variations).enumerated().map { index, pair in
            let details = meta.dropFirst(index).first
            return RuleDraft.Variant(
                name: details?["key"]?.nonEmptyText ?? String(index), value: pair.1.unlessNull, weight: pair.0.count)
        }
        let passesOn = ranges.indices.map { meta.dropFirst($0).first?["passthrough"]?.truth == true }
        if !passesOn.contains(true), [0] + ranges.map(\.upperBound) == ranges.map(\.lowerBound) + [hash.placeCount] {
            let unit = hash.placeCount / 100
            if variants.allSatisfy({ $0.weight % unit == 0 }) {
                for index in variants.indices { variants[index].weight /= unit }
            }
            return [.init(name: name, serving: .split(variants, hash.placing))]
        }
        return ranges.indices.filter { !passesOn[$0] }.flatMap { index in
            // The first range that holds a place has it.
            let own = ranges[..<index].reduce([ranges[index]]) { parts, taken in
                parts.flatMap {
                    [$0.clamped(to: 0..<taken.lowerBound), $0.clamped(to: taken.upperBound..<hash.placeCount)]
                }.filter { !$0.isEmpty }
            }
            let variant = RuleDraft.Variant(name: variants[index].name, value: variants[index].value, weight: 1)
            return own.filter { !$0.isEmpty }.map {
                RuleDraft.Step(name: name, condition: hash.users(in: $0), serving: .split([variant], hash.placing))
            }
        }
    }
}
