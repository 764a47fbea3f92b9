import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Translates LaunchDarkly's flags, in its order of evaluation: off, prerequisites, targets, rules and the default rule.
///
/// A flag that is off becomes a killed one that keeps its rules. A percentage rollout becomes a split, followed by a rule
/// for contexts that have no ID, which LaunchDarkly puts in the first bucket.
struct LaunchDarklyImport {
    typealias Flag = LaunchDarklyExport.Flag

    static let totalWeight = 100_000

    let export: LaunchDarklyExport
    var draft = DocumentDraft()
    var translatedSegments: [String: Condition] = [:]
    /// The segments that are being translated, each for a clause of the one before.
    var openSegments: [String] = []
    private let flagsByKey: [String: Flag]

    static func translate(_ export: LaunchDarklyExport) throws(ImportRefusal) -> Translation {
        var importer = LaunchDarklyImport(export)
        for key in export.segments?.keys.sorted() ?? [] {
            let segment = importer.segment(named: key)
            importer.draft.conditions.keep(segment)
        }
        let prerequisites = export.flags.map {
            ($0.key, $0.targeting.elements(of: "prerequisites").compactMap { $0["key"]?.string })
        }
        let order = DocumentDraft.order(of: prerequisites)
        // An app needs the prerequisites of each flag that it gets, so only the others can be kept from it.
        var needed: Set<String> = []
        for (position, _) in order.reversed()
        where !export.flags[position].isHiddenFromApps || needed.contains(export.flags[position].key) {
            needed.formUnion([export.flags[position].key] + prerequisites[position].1)
        }
        for (position, isInLoop) in order {
            var flag = importer.translate(export.flags[position])
            flag.isServerOnly = !needed.contains(flag.key) && !OperationalKeys().all.contains(flag.key)
            if flag.isServerOnly {
                importer.draft.note(
                    "The flags that LaunchDarkly kept from mobile and web apps are `serverOnly`, so apps don't get them here either."
                )
            }
            try isInLoop ? importer.draft.add(inLoop: flag) : importer.draft.add(flag)
        }
        return importer.draft.finished(
            versionNote:
                "Wigwag also reads versions such as `v2.0.0` and `2.0.0.1`, which matched nothing in LaunchDarkly.")
    }

    private init(_ export: LaunchDarklyExport) {
        self.export = export
        flagsByKey = Dictionary(export.flags.map { ($0.key, $0) }) { first, _ in first }
    }

    private mutating func translate(_ flag: Flag) -> FlagDraft {
        var result = FlagDraft(key: flag.key)
        result.description = flag.details["description"]?.nonEmptyText ?? flag.details["name"]?.nonEmptyText
        result.tags = flag.details.elements(of: "tags").compactMap(\.string)
        result.offValue = flag.variation(flag.targeting["offVariation"])?.value
        (result.cautiousValue, result.otherValues) = (result.offValue, flag.variations.compactMap(\.value))

        result.rules = targets(of: flag)
        for (index, rule) in flag.targeting.elements(of: "rules").enumerated() where rule["disabled"]?.truth != true {
            result.rules.append(translate(rule: rule, of: flag, label: "rule \(index + 1)"))
        }
        let last = steps(
            serving: flag.targeting["fallthrough"], of: flag, named: DefaultRule.name, label: "the default rule")
        let prerequisites = Condition.all(
            flag.targeting.elements(of: "prerequisites").map { prerequisite($0, of: flag.key) })
        draft.noteIfUnmet(prerequisites, of: flag.key)
        if prerequisites.isAlways, let value = Self.soleValue(of: last, off: result.offValue) {
            result.value = value
        } else {
            // An app that can't read a rule serves the flag's own value, which is also for users who fail a prerequisite.
            result.rules.append(last)
            result.value = prerequisites.isAlways && result.offValue == .true ? .false : result.offValue
        }
        for index in result.rules.indices {
            result.rules[index].condition = .all([prerequisites, result.rules[index].condition])
        }

        if !flag.isOn { draft.turnOff(&result) }
        return result
    }

    /// What the default rule serves to everyone, which a finished rollout does too. A rollout that hasn't begun has no sole
    /// value, so that it keeps its buckets. Nor has one between two values that aren't Booleans, because `wigwag rollout`
    /// needs the other value to take it back.
    private static func soleValue(of rule: RuleDraft, off: JSON?) -> JSON?? {
        guard rule.condition.isAlways else { return nil }
        switch rule.steps.first?.serving {
        case .value(let value): return .some(value)
        case .split(let variants, _):
            let served = variants.filter { $0.weight > 0 }
            guard served.count == 1, variants.count != 2 || served[0].value?.bool != nil else { return nil }
            return served[0].value != off ?? .false ? .some(served[0].value) : nil
        case nil: return nil
        }
    }

    /// A prerequisite must be on, and serve the variation that is asked for.
    private mutating func prerequisite(_ json: JSON, of child: String) -> Condition {
        guard let key = json["key"]?.string, let parent = flagsByKey[key],
            let wanted = parent.variation(json["variation"])
        else {
            return .never
        }
        guard wanted.value != nil, parent.variations.count(where: { $0.value == wanted.value }) == 1 else {
            return .unknown(
                Obstacle(
                    cause: "the variation of `\(key)` that it asks for has no value of its own",
                    advice: "give each variation another value"))
        }
        if wanted.value == parent.variation(parent.targeting["offVariation"])?.value ?? .false {
            let obstacle = Obstacle(
                cause:
                    "it asks for the value that `\(key)` has when it is off, and a `flag` clause also matches a killed flag",
                advice: parent.isOn
                    ? "kill this flag whenever you kill `\(key)`" : "write the rule when `\(key)` is revived")
            guard parent.isOn else {
                return .all([.unknown(obstacle), draft.prerequisite(key) { $0 == wanted.value }])
            }
            draft.lose(child, "its prerequisite has changed", obstacle)
        }
        return draft.prerequisite(key) { $0 == wanted.value }
    }

    /// `contextTargets` sets the order if there is any, and its items for users take their keys from `targets`.
    private mutating func targets(of flag: Flag) -> [RuleDraft] {
        let (users, contexts) = (flag.targeting.elements(of: "targets"), flag.targeting.elements(of: "contextTargets"))
        return (contexts.isEmpty ? users : contexts).compactMap { target in
            let key = LaunchDarklyAttribute(keyOf: target["contextKind"])
            let isUser = key.kind == LaunchDarklyAttribute.userKind
            let source = isUser && !contexts.isEmpty ? users.first { $0["variation"] == target["variation"] } : target
            guard let keys = source?.elements(of: "values"), !keys.isEmpty else { return nil }
            let name = isUser ? "individual targets" : "individual \(key.kind) targets"
            var rule = steps(serving: target, of: flag, named: name, label: "a list of individual targets")
            rule.condition = .attempting { () throws(Obstacle) in try listed(keys, under: key) }
            return rule
        }
    }

    private mutating func translate(rule: JSON, of flag: Flag, label: String) -> RuleDraft {
        let name = rule["description"]?.nonEmptyText
        var conditions: [Condition] = []
        for clause in rule.elements(of: "clauses") {
            guard let condition = condition(ofClause: clause) else {
                draft.lose(flag.key, "\(label) serves the app's default, as it did", .malformed("a clause's attribute"))
                return RuleDraft(label: label, name: name, when: .all(conditions), value: nil)
            }
            conditions.append(condition)
        }
        var result = steps(serving: rule, of: flag, named: name, label: label)
        result.condition = .all(conditions + [result.condition])
        return result
    }

    /// A rule for everyone, which serves the variation or the rollout of a target, a rule or the default rule.
    private mutating func steps(serving json: JSON?, of flag: Flag, named name: String?, label: String) -> RuleDraft {
        guard json?["variation"] == nil, let rollout = json?["rollout"], !rollout.elements(of: "variations").isEmpty
        else {
            return RuleDraft(label: label, name: name, when: .always, value: flag.variation(json?["variation"])?.value)
        }
        let variants = Self.variants(of: rollout, in: flag)
        let served = variants.filter { $0.weight > 0 }
        guard variants.count > 1 else {
            return RuleDraft(label: label, name: name, when: .always, value: served.first?.value)
        }
        do throws(Obstacle) {
            guard
                rollout.elements(of: "variations").dropLast().allSatisfy({
                    $0["weight"].map { $0.integer != nil } ?? true
                })
            else { throw .malformed("a weight") }
            let isExperiment = rollout["kind"]?.string == "experiment" || rollout["experimentAllocation"] != nil
            if isExperiment {
                draft.note("Experiments keep their variations and their users, but not their metrics or results.")
            }
            let kind = rollout["contextKind"]
            let id = try (isExperiment ? LaunchDarklyAttribute(keyOf: kind) : Self.id(of: rollout, kind: kind)).name(
                in: &draft.attributes)
            let salt =
                rollout["seed"]?.scalar?.wholeNumber.map(String.init)
                ?? "\(flag.key).\(flag.targeting["salt"]?.string ?? "")"
            draft.note(
                "A user without `\(id)` gets the first variation of each rollout that buckets by it, as in LaunchDarkly. Empty text now counts as none."
            )
            return RuleDraft(
                label: label, condition: .always,
                steps: [
                    .init(
                        name: name, serving: .split(variants, Placing(scheme: .launchDarkly, salt: salt, attribute: id))
                    ),
                    .init(name: ImportedRollout.fallbackName(of: name, by: id), serving: .value(served[0].value)),
                ])
        } catch {
            return RuleDraft(
                label: label, condition: .unknown(error), steps: served.map { .init(serving: .value($0.value)) })
        }
    }

    /// The attribute that a rollout or a segment's rule buckets by.
    static func id(of holder: JSON, kind: JSON?) throws(Obstacle) -> LaunchDarklyAttribute {
        guard holder["bucketBy"]?.nonEmptyText != nil else { return LaunchDarklyAttribute(keyOf: kind) }
        guard let attribute = LaunchDarklyAttribute(holder["bucketBy"], of: kind) else {
            throw .malformed("`bucketBy`")
        }
        return attribute
    }

    /// The last variation gets whatever the others leave.
    private static func variants(of rollout: JSON, in flag: Flag) -> [RuleDraft.Variant] {
        let written = rollout.elements(of: "variations")
        var (variants, rest) = ([RuleDraft.Variant](), totalWeight)
        for (position, item) in written.enumerated() {
            let weight = position == written.count - 1 ? rest : min(max(item["weight"]?.integer ?? 0, 0), rest)
            rest -= weight
            let variation = flag.variation(item["variation"])
            let text = variation?.value?.scalar.map { $0.string ?? $0.description }.flatMap {
                (1...60).contains($0.utf8.count) ? $0 : nil
            }
            let name = variation?.name ?? text ?? "variation \(item["variation"]?.line ?? "")"
            let isUntracked = (item["untracked"] ?? item["_untracked"])?.bool == true
            variants.append(
                .init(name: isUntracked ? "\(name) (untracked)" : name, value: variation?.value, weight: weight))
        }
        return variants
    }
}
