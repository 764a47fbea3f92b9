import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Translates each of Unleash's features into a Boolean flag, with a rule for each strategy.
///
/// A feature that is disabled becomes a killed flag that keeps its rules. One with variants gets a second flag, which depends
/// on the first, so that a kill reaches both.
struct UnleashImport {
    /// Whom a strategy turns the feature on for.
    private struct Strategy {
        let json: JSON
        let label: String
        var condition: Condition
        /// For a gradual rollout, its share of the users who have each ID in turn.
        var shares: [(name: String?, condition: Condition)] = []

        var audience: Condition { .all([condition, shares.isEmpty ? .always : .any(shares.map(\.condition))]) }
    }

    private var draft = DocumentDraft()
    private var segments: [JSON: Condition] = [:]
    private let featuresByName: [String: JSON]

    static func translate(_ export: UnleashExport) throws(ImportRefusal) -> Translation {
        var importer = UnleashImport(export)
        // A parent that has dependencies of its own never counts, so no chain is longer than one step.
        let (parents, children) = (
            export.features.filter { $0.elements(of: "dependencies").isEmpty },
            export.features.filter { !$0.elements(of: "dependencies").isEmpty }
        )
        for feature in parents + children { try importer.add(feature) }
        return importer.draft.finished(
            versionNote: "A version such as `2.1` now counts as `2.1.0`. In Unleash it failed every test.")
    }

    private init(_ export: UnleashExport) {
        featuresByName = Dictionary(export.features.map { ($0["name"]?.string ?? "", $0) }) { first, _ in first }
        for segment in export.segments {
            guard let id = segment["id"], segments[id] == nil else { continue }
            let name = segment["name"]?.nonEmptyText ?? "segment \(id.line)"
            guard let constraints = segment["constraints"]?.elements else {
                segments[id] = .unknown(
                    Obstacle(
                        cause: "the admin export doesn't have the constraints of the segment `\(name)`",
                        advice: Vendor.unleash.source))
                continue
            }
            let condition = Condition.named(
                name, .all(constraints.map { UnleashConstraint.condition($0, naming: &draft.attributes) }))
            segments[id] = condition
            draft.conditions.keep(condition)
        }
    }

    /// The context fields that a stickiness takes an ID from, in order. Without any of them, Unleash draws by chance.
    static func fields(ofStickiness stickiness: String) -> [String] {
        stickiness == "default" ? [UnleashConstraint.userKey, "sessionId"] : stickiness == "random" ? [] : [stickiness]
    }

    private mutating func add(_ feature: JSON) throws(ImportRefusal) {
        let (key, written) = (feature["name"]?.string ?? "", feature.elements(of: "strategies"))
        let strategies = written.enumerated().filter { $1["disabled"]?.truth != true }.map {
            strategy($1, of: key, label: "strategy \($0 + 1)")
        }
        let dependencies = Condition.all(feature.elements(of: "dependencies").map(dependency))

        var flag = FlagDraft(
            key: key, description: feature["description"]?.nonEmptyText, value: .false, otherValues: [.true, .false])
        flag.tags = feature.elements(of: "tags").compactMap { ($0["value"] ?? $0).string }
        // Unleash turns a feature off when the last of its strategies is disabled. With none at all, it is on for everyone.
        flag.isKilled = feature["enabled"]?.truth != true
        if written.isEmpty { flag.rules = [RuleDraft(label: "the feature", when: dependencies, value: .true)] }
        for strategy in strategies {
            let title = strategy.json["title"]?.nonEmptyText
            let steps = strategy.shares.map { share in
                RuleDraft.Step(
                    name: share.name.map { ImportedRollout.fallbackName(of: title, by: $0) } ?? title,
                    condition: share.condition, serving: .value(.true))
            }
            flag.rules.append(
                RuleDraft(
                    label: strategy.label, condition: .all([dependencies, strategy.condition]),
                    steps: steps.isEmpty ? [.init(name: title, serving: .value(.true))] : steps))
        }
        if flag.rules.count == 1, flag.rules[0].condition.isAlways, !flag.rules[0].isRollout {
            (flag.rules, flag.value) = ([], .true)
        }
        let isOpen = flag.rules.count == 1 && !flag.rules[0].isRollout && strategies.allSatisfy(\.condition.isAlways)
        // A strategy at 100% keeps its percentage, so that `wigwag rollout` lowers it instead of adding a rule for everyone.
        if !flag.rules.contains(where: \.isRollout) {
            for (index, strategy) in zip(flag.rules.indices, strategies)
            where strategy.json["parameters"]?["rollout"] != nil {
                flag.rules[index].steps[0].condition = .clause(JSON(["percent": 100]))
            }
        }
        if !dependencies.isAlways {
            draft.noteIfUnmet(dependencies, of: key)
            let last = RuleDraft(
                label: "the feature", name: DefaultRule.name, when: dependencies, value: isOpen ? .true : .false)
            flag.rules = isOpen ? [last] : flag.rules + [last]
        }
        let isNew = draft.outcomes[key] == nil
        try draft.add(flag)
        if isNew && draft.outcomes[key] != nil { try addVariants(of: feature, key: key, strategies: strategies) }
    }

    /// The variants are those of the first strategy that matches or, if it has none, the feature's own.
    private mutating func addVariants(of feature: JSON, key: String, strategies: [Strategy]) throws(ImportRefusal) {
        let hasPayloads = UnleashVariants.all(of: feature).contains { $0["payload"] != nil }
        let disabled = UnleashVariants.value(of: nil, hasPayloads: hasPayloads)
        let own = UnleashVariants(
            feature.elements(of: "variants"), group: key,
            stickiness: feature.elements(of: "variants").first?["stickiness"],
            hasPayloads: hasPayloads)
        let byStrategy = strategies.map {
            UnleashVariants(
                $0.json.elements(of: "variants"), group: $0.json["parameters"]?["groupId"]?.string ?? key,
                stickiness: $0.json["parameters"]?["stickiness"], hasPayloads: hasPayloads)
        }
        let last = byStrategy.lastIndex { $0 != nil }
        guard own != nil || last != nil else { return }
        var flag = FlagDraft(
            key: key + UnleashVariants.suffix, description: "The variant of \(key).", value: disabled)
        guard featuresByName[flag.key] == nil else {
            return draft.lose(
                key, "its variants are left out",
                Obstacle(cause: "another feature is named `\(flag.key)`", advice: "rename that feature"))
        }
        flag.cautiousValue = disabled
        let isOn = draft.prerequisite(key) { $0 == .true }
        for index in 0..<(last.map { $0 + 1 } ?? 0) {
            // A user who has the feature and matched no earlier strategy must have matched the last.
            let audience = index == strategies.count - 1 ? isOn : .all([isOn, strategies[index].audience])
            let label = "the split of \(strategies[index].label)"
            flag.rules +=
                (byStrategy[index] ?? own)?.rules(when: audience, label: label, of: flag.key, in: &draft)
                ?? [RuleDraft(label: strategies[index].label, when: audience, value: disabled)]
        }
        if let own, last != strategies.count - 1 {
            flag.rules += own.rules(when: isOn, label: "the feature's split", of: flag.key, in: &draft)
        }
        // Later edits learn from the default rule that only users who have the feature get a variant.
        if own != nil || last == strategies.count - 1, let end = flag.rules.indices.last,
            let step = flag.rules[end].steps.indices.last, case .value = flag.rules[end].steps[step].serving
        {
            flag.rules[end].steps[step].name = DefaultRule.name
        } else {
            flag.rules.append(
                RuleDraft(
                    label: "no variant", name: DefaultRule.name, when: isOn.bound(assuming: false), value: disabled))
        }
        draft.note(
            "A feature's variant is the flag `KEY\(UnleashVariants.suffix)`, whose value has the variant's `name` and `payload`."
        )
        try draft.add(flag)
    }

    private func dependency(_ json: JSON) -> Condition {
        guard let key = json["feature"]?.string, featuresByName[key]?.elements(of: "dependencies").isEmpty == true
        else {
            return .never
        }
        guard json["enabled"]?.truth != false else { return draft.prerequisite(key) { $0 == .false } }
        let (isOn, names) = (draft.prerequisite(key) { $0 == .true }, json.elements(of: "variants"))
        guard !names.isEmpty else { return isOn }
        let wantsNone = names.contains(.text(UnleashVariants.disabledName))
        guard let parent = featuresByName[key], !UnleashVariants.all(of: parent).isEmpty else {
            return wantsNone ? isOn : .never
        }
        guard featuresByName[key + UnleashVariants.suffix] == nil else {
            return .unknown(Obstacle(cause: "the variants of `\(key)` are left out", advice: "carry those over first"))
        }
        return .all([
            wantsNone ? isOn : .always,
            draft.prerequisite(key + UnleashVariants.suffix) { $0?["name"].map(names.contains) == true },
        ])
    }

    private mutating func strategy(_ json: JSON, of key: String, label: String) -> Strategy {
        func missing(_ id: JSON) -> Condition {
            .unknown(Obstacle(cause: "the file has no segment \(id.preview)", advice: Vendor.unleash.source))
        }
        let parts =
            json.elements(of: "segments").map { segments[$0] ?? missing($0) }
            + json.elements(of: "constraints").map { UnleashConstraint.condition($0, naming: &draft.attributes) }
        var strategy = Strategy(json: json, label: label, condition: .all(parts))
        do {
            try addOwnTest(to: &strategy, of: key)
        } catch {
            strategy.condition = .all(parts + [.unknown(error)])
        }
        return strategy
    }

    private mutating func addOwnTest(to strategy: inout Strategy, of key: String) throws(Obstacle) {
        let parameters = strategy.json["parameters"]
        func items(_ name: String) -> [String] {
            (parameters?[name]?.scalar?.textOrDigits ?? "").split(separator: ",").map(\.trimmed).filter { !$0.isEmpty }
        }
        func attribute(_ field: String) throws(Obstacle) -> String {
            try draft.attributes.use(field, whereKeyIs: UnleashConstraint.userKey)
        }
        let (name, group) = (
            (strategy.json["strategyName"] ?? strategy.json["name"])?.string ?? "", parameters?["groupId"]?.string
        )
        let rollout: (percent: JSON?, stickiness: String, group: String?)
        switch name {
        case "default": return
        case "userWithId":
            strategy.condition = .all([
                strategy.condition,
                .text(try attribute(UnleashConstraint.userKey), .in, items("userIds").map(JSON.text)),
            ])
            return
        case "remoteAddress":
            strategy.condition = .all([
                strategy.condition, UnleashConstraint.addresses(items("IPs"), in: try attribute("remoteAddress")),
            ])
            return
        case "flexibleRollout":
            rollout = (parameters?["rollout"], parameters?["stickiness"]?.nonEmptyText ?? "default", group ?? key)
        case "gradualRolloutUserId": rollout = (parameters?["percentage"], UnleashConstraint.userKey, group)
        case "gradualRolloutSessionId": rollout = (parameters?["percentage"], "sessionId", group)
        case "gradualRolloutRandom": rollout = (parameters?["percentage"], "random", "")
        default:
            throw Obstacle(cause: "no clause does what the strategy `\(name)` does", advice: "write the rule by hand")
        }
        guard let percent = rollout.percent?.scalar?.textOrDigits.flatMap({ Int($0) }), (0...100).contains(percent),
            let salt = rollout.group
        else {
            throw .malformed("its percentage or its `groupId`")
        }
        let fields = Self.fields(ofStickiness: rollout.stickiness)
        if percent == 100 && fields.count != 1 { return }
        guard !fields.isEmpty else {
            if percent == 0 {
                strategy.condition = .never
                return
            }
            throw Obstacle(
                cause: "it draws by chance at every check, so it has no users to keep",
                advice: "start a rollout with `wigwag rollout`")
        }
        var earlier: String?
        // At 0% a second ID would only add a rule that matches nobody.
        for field in fields.prefix(percent == 0 ? 1 : 2) {
            let id = try attribute(field)
            let share = Condition.percent(0..<(percent * 10_000), Placing(scheme: .unleash, salt: salt, attribute: id))
            strategy.shares.append((earlier, earlier.map { .all([!.has($0, isText: true), share]) } ?? share))
            earlier = id
        }
        if strategy.shares.count > 1 {
            draft.note(
                "A user with neither `userID` nor `sessionId` is outside every partial rollout. Unleash drew one by chance at every check."
            )
        }
    }
}
