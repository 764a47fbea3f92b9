import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// A strategy's or a feature's variants, as rules of the flag `KEY.variant`. Its value is a variant's name and payload.
struct UnleashVariants {
    static let suffix = ImportedRollout.variantSuffix
    /// The name that Unleash answers where there is no variant.
    static let disabledName = "disabled"

    private let written: [JSON]
    private let group: String
    private let stickiness: String
    private let hasPayloads: Bool

    /// Nil if there are no variants.
    init?(_ written: [JSON], group: String, stickiness: JSON?, hasPayloads: Bool) {
        guard !written.isEmpty else { return nil }
        (self.written, self.group, self.stickiness) = (written, group, stickiness?.nonEmptyText ?? "default")
        self.hasPayloads = hasPayloads
    }

    /// The rules that serve the variants to some users. An override is tried before the split.
    func rules(when audience: Condition, label: String, of key: String, in draft: inout DocumentDraft) -> [RuleDraft] {
        var rules: [RuleDraft] = []
        for variant in written where !variant.elements(of: "overrides").isEmpty {
            let overrides = variant.elements(of: "overrides").map { override in
                var constraint = override
                constraint["operator"] = .text("IN")
                return UnleashConstraint.condition(constraint, naming: &draft.attributes)
            }
            let name = "override for \(variant["name"]?.string ?? "")"
            rules.append(
                RuleDraft(
                    label: "the \(name)", name: name, when: .all([audience, .any(overrides)]),
                    value: Self.value(of: variant, hasPayloads: hasPayloads)))
        }
        do {
            return rules + [RuleDraft(label: label, condition: audience, steps: try steps(of: key, in: &draft))]
        } catch {
            let steps = written.map { RuleDraft.Step(serving: .value(Self.value(of: $0, hasPayloads: hasPayloads))) }
            return rules + [RuleDraft(label: label, condition: .all([audience, .unknown(error)]), steps: steps)]
        }
    }

    /// One split for each ID in turn. The weights are never rescaled, because their total is the modulus.
    private func steps(of key: String, in draft: inout DocumentDraft) throws(Obstacle) -> [RuleDraft.Step] {
        let variants = written.map {
            RuleDraft.Variant(
                name: $0["name"]?.string ?? "", value: Self.value(of: $0, hasPayloads: hasPayloads),
                weight: $0["weight"]?.integer ?? -1)
        }
        let limit = Int(Split.totalWeightRange.upperBound)
        guard variants.allSatisfy({ (0...limit).contains($0.weight) }), variants.map(\.weight).reduce(0, +) <= limit
        else {
            throw Obstacle(
                cause: "a weight is missing or negative, or they add up to more than 1,000,000",
                advice: "write the split by hand")
        }
        let served = variants.filter { $0.weight > 0 }
        guard let first = served.first else {
            return [.init(serving: .value(Self.value(of: nil, hasPayloads: hasPayloads)))]
        }
        var steps: [RuleDraft.Step] = []
        func name(after step: [RuleDraft.Step]) -> String? {
            if case .split(_, let placing) = step.last?.serving {
                ImportedRollout.fallbackName(of: nil, by: placing.attribute)
            } else {
                nil
            }
        }
        for field in UnleashImport.fields(ofStickiness: stickiness).prefix(served.count == 1 ? 1 : 2) {
            let placing = Placing(
                scheme: .unleash, salt: group,
                attribute: try draft.attributes.use(field, whereKeyIs: UnleashConstraint.userKey))
            steps.append(.init(name: name(after: steps), serving: .split(variants, placing)))
        }
        guard served.count > 1 else { return steps + [.init(name: name(after: steps), serving: .value(first.value))] }
        if steps.isEmpty {
            draft.lose(
                key, "each device now keeps one variant",
                Obstacle(
                    cause: "Unleash drew one by chance at every check",
                    advice: "check that the app doesn't rely on that"))
        } else {
            draft.note("Where Unleash drew a variant by chance, for want of an ID, each device now keeps one.")
        }
        return steps + [
            .init(
                name: name(after: steps),
                serving: .split(variants, Placing(scheme: nil, salt: group, attribute: AttributeName.installID)))
        ]
    }

    /// The flag's value for a variant, or for none. If any of the feature's variants has a payload, every value has that member.
    static func value(of variant: JSON?, hasPayloads: Bool) -> JSON {
        let name = variant.map { $0["name"] ?? .text("") } ?? .text(disabledName)
        return .object(
            [.init("name", name)] + (hasPayloads ? [.init("payload", variant?["payload"] ?? JSON(.null))] : []))
    }

    /// The variants of a feature and of all its strategies.
    static func all(of feature: JSON) -> [JSON] {
        ([feature] + feature.elements(of: "strategies")).flatMap { $0.elements(of: "variants") }
    }
}
