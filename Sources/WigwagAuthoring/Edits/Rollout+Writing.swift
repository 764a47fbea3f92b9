import Foundation
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension Rollout {
    /// What the author didn't ask for, and should be told.
    struct Outcome {
        /// The rollout served false in a flag that is false anyway, and now serves true.
        var wasIdle = false
        /// The flag had a paused ramp, whose steps are gone.
        var wasPaused = false
        /// The flag was true for those outside the rollout, and is now false.
        var wasOnForEveryone = false
        /// The users outside the rollout still get its value.
        var changesNothing = false
        /// The rollout reaches nobody, but another rule or the flag's own value has the same value.
        var isStillServed = false
        /// The imported rules that have become one.
        var simplified: ImportedRollout?
        var hasOtherRules = false
    }

    static let name = StudyReader.rolloutRule

    /// Writes the rollout into an entry, in the form that the entry already has if that can express it.
    ///
    /// - Parameter isMalformed: Whether apps stop at one of the entry's rules. Its later rules then can't be relied on.
    func apply(to entry: inout JSON, isMalformed: Bool, at now: Date) throws(EditRefusal) -> Outcome {
        var outcome = Outcome(
            wasIdle: value == nil && entry.idleRolloutIndex != nil, wasPaused: Ramp(entry, at: now)?.pausedAt != nil)
        var rollout = self
        if outcome.wasIdle { rollout.value = .true }
        if outcome.wasPaused { entry["paused"] = nil }
        // A stop stays marked until the rollout reaches someone again.
        if !entry.isStopped || !reachesNobody { entry[StudyReader.guardMember] = guardPlan?.json }

        if entry["enabled"] != nil {
            if rollout.fitsShorthand {
                write(asShorthand: &entry)
                return outcome
            }
            entry.expandShorthand()
        }
        let written: Range<Int>
        let imported = ImportedRollout(in: entry, serving: rollout.value)
        if let imported, changesOnlyPercent {
            try imported.move(to: percent, serving: rollout.value, in: &entry)
            written = imported.mainRules
            outcome.hasOtherRules = entry.objects(in: "rules").count > imported.ruleCount
        } else {
            try imported?.simplify(in: &entry)
            try rollout.makeRoom(in: &entry)
            written = try rollout.write(asRules: &entry, at: now)
            outcome.simplified = imported
            outcome.hasOtherRules = entry.elements(of: "rules").contains { !$0.isNamedRollout }
        }
        let rules = entry.elements(of: "rules")
        if rules[written.lowerBound]["value"] == .true {
            // If a later rule gives false to the rest of the rollout's audience, what follows that is for other users.
            let isClosed = written.allSatisfy { entry.ruleForRest(ofRule: $0).flatMap { rules[$0]["value"] } == .false }
            if isMalformed || !isClosed { outcome.wasOnForEveryone = Self.turnOffOutside(in: &entry) }
            if entry["value"] == nil && DefaultRule.positions(in: entry).isEmpty { entry["value"] = .false }
        }
        // An imported split has no value of its own, and rolls out the variant that the edit names.
        let served = rules[written.lowerBound]["value"] ?? rollout.value ?? .true
        outcome.isStillServed =
            reachesNobody && served != .false && (entry.canServe(served) || isMalformed && entry["value"] == served)
        outcome.changesNothing = percent < 100 && !isMalformed && entry.servesRestAlike(ofRule: written.lowerBound)
        return outcome
    }

    /// Makes a flag false for those outside its rollout, and returns whether it was true for them.
    private static func turnOffOutside(in entry: inout JSON) -> Bool {
        // Behind a default rule, the flag's own value is for those who fail its prerequisites.
        guard DefaultRule.positions(in: entry).isEmpty else { return DefaultRule.turnOff(in: &entry) }
        guard entry["value"] == .true else { return false }
        entry["value"] = .false
        return true
    }

    private var fitsShorthand: Bool { steps.isEmpty && segment == nil && value == nil && guardPlan == nil }

    private func write(asShorthand entry: inout JSON) {
        if startsFromEveryone { for name in Vocabulary.shorthand { entry[name] = nil } }
        let members: [String: FlagValue?] = [
            "enabled": true, "rolloutPercentage": .double(percent), "regions": regions?.attributeValue,
            "minAppVersion": minimumVersion?.attributeValue, "maxAppVersion": maximumVersion?.attributeValue,
        ]
        for case (let name, let value?) in members { entry[name] = JSON(value) }
    }

    /// If the flag has no rollout yet, makes sure that a new one doesn't reach past what an import has set up.
    private func makeRoom(in entry: inout JSON) throws(EditRefusal) {
        let rules = entry.elements(of: "rules")
        guard !rules.contains(where: { $0.isNamedRollout || $0.isShare(whenRollingOut: value) }) else { return }
        guard !rules.contains(where: { $0["hash"] != nil }) else {
            throw EditRefusal(
                "the flag has an imported split, and it isn't clear which share to change",
                fix:
                    "name the rule \"rollout\" if there are several, give --value for the variant of two that is being rolled out, or edit the weights"
            )
        }
        if !startsFromEveryone, let gate = DefaultRule.prerequisites(in: entry),
            rules.prefix(while: { $0["name"]?.string != DefaultRule.name }).contains(where: {
                $0.servesAll(meeting: gate)
            })
        {
            throw EditRefusal(
                "an earlier rule has no conditions but the prerequisites, so a rollout would reach nobody",
                fix: "narrow or remove that rule")
        }
        try DefaultRule.makeRoom(for: Self.name, serving: value ?? .true, in: &entry)
    }

    /// Replaces the flag's rollout rules, in their place, and returns the positions of the new ones.
    @discardableResult
    func write(asRules entry: inout JSON, at now: Date) throws(EditRefusal) -> Range<Int> {
        guard case let list = entry["rules"] ?? .list([]), list.kind == .list else {
            throw EditRefusal("`rules` is not a list", fix: "correct it first")
        }
        var rules = Array(list.elements)
        let named = rules.indices.filter { rules[$0].isNamedRollout }
        let percentages = rules.indices.filter { rules[$0].isShare(whenRollingOut: value) }
        let replaced = named.isEmpty ? percentages : named
        guard !named.isEmpty || replaced.count <= 1 else {
            throw EditRefusal("several rules have a percentage", fix: "name the one to change \"rollout\"")
        }
        let place = replaced.first ?? rules.count
        guard rules[..<place].allSatisfy({ $0["when"]?.elements.isEmpty == false }) else {
            throw EditRefusal(
                "an earlier rule has no conditions, so a rollout would reach nobody", fix: "narrow or remove that rule")
        }
        let earlier = try ruleInForce(among: replaced.map { rules[$0] }, at: now)
        let isBoolean = entry["value"] == nil || entry["value"]?.bool != nil
        guard let served = value ?? earlier?["value"] ?? (isBoolean ? .true : nil) else {
            throw EditRefusal("the flag is not a Boolean", fix: "say what the rollout serves with --value")
        }

        let kept = startsFromEveryone ? [] : earlier?["when"]?.elements.filter { !$0.isPercent } ?? []
        let narrowing = narrowed(kept)
        let otherShares = startsFromEveryone ? [] : earlier?.narrowingPercentClauses ?? []
        guard steps.isEmpty || otherShares.isEmpty else {
            throw EditRefusal(
                "the rule has a second percentage, and a ramp can have only one", fix: "move that one into a segment")
        }
        let phases: [(percent: Double, from: Date?)] = [(percent, nil)] + steps.map { ($0.percent, $0.from) }
        // Each phase repeats the value and the conditions, so check their size before anything is written.
        let parts: [JSON] = narrowing + [served, earlier?.percentClause ?? .object([])]
        let repeated = parts.map(\.size).reduce(0, +)
        guard steps.isEmpty || repeated <= DocumentLimits.bytes / phases.count else {
            throw EditRefusal(
                "the ramp's rules would be larger than 16 MiB", fix: "use fewer steps, or a smaller value")
        }
        let written = phases.enumerated().map { index, phase in
            // Keep the earlier clause's salt, `by` and `hash`, so that users who are already in the rollout stay in it.
            var clause = earlier?.percentClause ?? .object([])
            clause["percent"] = .percentOperand(phase.percent)
            let times = [("after", phase.from), ("before", phases.dropFirst(index + 1).first?.from)]
            let window = times.compactMap { test, time in time.map { JSON([test: $0.attributeValue]) } }
            var rule = JSON(["name": .string(Self.name + (phase.from.map { " from \(Timestamp.text($0))" } ?? ""))])
            rule["when"] = .list(narrowing + window + [clause] + otherShares)
            rule["value"] = served
            return rule
        }
        for index in replaced.reversed() { rules.remove(at: index) }
        rules.insert(contentsOf: written, at: place)
        entry["rules"] = .list(rules)
        return place..<place + written.count
    }

    /// The one of a ramp's rules that applies now, without the times that make it a step. The new rules take their
    /// audience from it, because a person may have narrowed only that step.
    private func ruleInForce(among rules: [JSON], at now: Date) throws(EditRefusal) -> JSON? {
        guard rules.count > 1 else { return rules.first }
        let starts: [Date] = rules.dropFirst().compactMap { rule -> Date? in
            guard let clause = rule.objects(in: "when").last(where: { $0.json.isTime("after") }) else { return nil }
            return try? clause.json.time("after")
        }
        guard starts.count == rules.count - 1 else {
            // Turning a rollout off reaches nobody, whichever audience is kept.
            if startsFromEveryone || reachesNobody { return rules.first }
            throw EditRefusal(
                "several rules are named like the rollout, and are not the steps of one ramp",
                fix: "rename all but the one to change")
        }
        let position = starts.lastIndex(where: { $0 <= now }).map { $0 + 1 } ?? 0
        var rule = rules[position]
        var clauses = rule.objects(in: "when").map(\.json)
        // A ramp's own time clauses come last in a rule. Any other time clause is targeting, and is kept.
        let hasStart = position > 0 || rule["name"]?.string != Self.name
        for (test, isOwn) in [("before", position < rules.count - 1), ("after", hasStart)] where isOwn {
            if let index = clauses.lastIndex(where: { $0.isTime(test) }) { clauses.remove(at: index) }
        }
        rule["when"] = .list(clauses)
        return rule
    }

    /// Applies the targeting options. Each option that is set replaces any existing clause of its kind.
    private func narrowed(_ clauses: [JSON]) -> [JSON] {
        let choices: [(attribute: String?, test: String, operand: FlagValue?)] = [
            (AttributeName.region, "in", regions?.attributeValue),
            (AttributeName.appVersion, "versionAtLeast", minimumVersion?.attributeValue),
            (AttributeName.appVersion, "versionAtMost", maximumVersion?.attributeValue),
            (nil, "segment", segment?.attributeValue),
        ]
        return choices.reduce(clauses) { clauses, choice in
            guard let operand = choice.operand else { return clauses }
            let others = clauses.filter {
                $0["attribute"]?.string != choice.attribute || $0[choice.test] == nil || $0["not"]?.bool == true
            }
            return others + [.clause(choice.attribute, choice.test, JSON(operand))]
        }
    }
}
