import Foundation
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// The edits that start and end an experiment.
extension DocumentEditor {
    private static let name = StudyReader.experimentMember

    mutating func startExperiment(_ key: String, _ start: ExperimentStart, at now: Date) throws(EditRefusal) {
        let written = try original.require(key)
        guard original.study(of: key)?.guardPlan == nil || written.json.isStopped else {
            throw EditRefusal(
                "`\(key)` has a guarded rollout",
                fix: "let it finish, or end it with `wigwag rollout` without `--guard`")
        }
        guard !OffRule.isFirst(in: written.json) else {
            throw EditRefusal(
                "`\(key)` is off, and an experiment would turn it on", fix: "remove its rule `\(OffRule.name)` first")
        }
        guard start.percent != 0 else {
            throw EditRefusal("an experiment at 0% has nobody in it", fix: "end it with `wigwag experiment stop`")
        }
        guard Set(start.arms.map(\.value)).count == start.arms.count || Set(start.arms.map(\.value)).count == 1 else {
            throw EditRefusal("two of the arms have the same value", fix: "keep one of them, with a greater weight")
        }
        let salt = "experiment-" + newStudyID(for: key, at: now).prefix(8)
        let open = original.firstRuleForEveryone(of: key, at: now)
        var place = 0
        let entry = try update(key) { (entry) throws(EditRefusal) in
            entry.expandShorthandAsItStands()
            guard case let list = entry["rules"] ?? .list([]), list.kind == .list else {
                throw EditRefusal("`rules` is not a list", fix: "correct it first")
            }
            var rules = Array(list.elements)
            if let running = rules.firstIndex(where: { $0["name"]?.string == Self.name }) {
                place = running
            } else {
                // A new experiment goes before the first rule that would leave nobody for it.
                let gate = try DefaultRule.conditions(forNewRule: Self.name, in: entry) ?? []
                let covering = gate.isEmpty ? nil : rules.firstIndex { $0.covers(gate) }
                place = min(open ?? rules.count, covering ?? rules.count)
                rules.insert(.object([.init("when", .list(gate))]), at: place)
            }
            rules[place] = start.rule(replacing: rules[place], salt: salt)
            entry["rules"] = .list(rules)
            entry[StudyReader.guardMember] = nil
            entry[Self.name] = .object([.init("metrics", .list(start.metrics.map(\.written)))])
        }
        if Set(start.arms.map(\.value)).count == 1 {
            notes.append("Every arm serves the same value, so this checks the measurement and should find no winner.")
        }
        if written.json["enabled"]?.bool == false, written.json.shorthandClauses.contains(where: { !$0.isPercent }) {
            warnings.append(
                Problem(
                    .warning, "the flag's regions, cohorts and versions are dropped, so anyone can take part",
                    fix: "to keep them, add them to the `when` of the rule `experiment`", flag: key))
        }
        if start.identity == AttributeName.userID {
            notes.append("Only users who are signed in take part. One with two devices is counted on both.")
        }
        if place > 0 { notes.append("`\(key)` has earlier rules. Users whom those serve don't take part.") }
        noteIfKilled(key, entry)
    }

    /// Gives everyone whom the experiment could have reached the value of one arm. With nil, they get what the flag serves
    /// without the experiment.
    mutating func endExperiment(_ key: String, shipping arm: String?, at now: Date) throws(EditRefusal) {
        let written = try original.require(key)
        guard let study = original.study(of: key), let plan = study.experimentPlan else {
            throw EditRefusal("`\(key)` has no experiment", fix: "`wigwag results URL` lists those that are running")
        }
        var rules = written.json.elements(of: "rules")
        let rule = rules.remove(at: study.ruleIndex)
        var value = written.json["value"]
        if let arm {
            guard let winner = rule["split"]?.elements.first(where: { $0["name"]?.string == arm }) else {
                throw EditRefusal(
                    "the experiment has no arm \(arm.quoted)", fix: "name one of \(plan.arms.map(\.name.quoted).listed)"
                )
            }
            let audience = rule.elements(of: "when").filter { !$0.isPercent } + rule.narrowingPercentClauses
            if audience.isEmpty {
                // The later rules were for those outside the experiment, and nobody is outside it now.
                rules.removeSubrange(study.ruleIndex...)
                value = winner["value"]
            } else if audience == DefaultRule.prerequisites(in: written.json) {
                // The same holds behind an imported flag's prerequisites, where the default rule takes the value.
                var last = JSON.object([.init("name", .text(DefaultRule.name)), .init("when", .list(audience))])
                last["value"] = winner["value"]
                let others = rules[study.ruleIndex...].filter { !audience.allSatisfy($0.elements(of: "when").contains) }
                rules.replaceSubrange(study.ruleIndex..., with: [last] + others)
            } else {
                var shipped = JSON.object([.init("name", .text("shipped \(arm)")), .init("when", .list(audience))])
                shipped["value"] = winner["value"]
                rules.insert(shipped, at: study.ruleIndex)
            }
        }
        let entry = try update(key) { entry in
            (entry["rules"], entry["value"], entry[Self.name]) = (rules.isEmpty ? nil : .list(rules), value, nil)
        }
        end(study, of: key, as: arm == nil ? .stopped : .finished, shipping: arm, at: now)
        noteIfKilled(key, entry)
    }
}

extension ExperimentStart {
    /// Each experiment has a salt of its own, so that those who saw one arm of the last are spread evenly over this one's.
    /// A running experiment keeps its salt and `hash` while its arms stay as they are, so that nobody changes arm.
    fileprivate func rule(replacing running: JSON, salt: String) -> JSON {
        let split = JSON.list(arms.map(\.json))
        let by = identity.map(JSON.text) ?? running["by"] ?? .text(AttributeName.installID)
        let keepsArms = running["split"] == split && running["by"] == by
        let salt = keepsArms ? running["salt"] : .text(salt)
        var clauses = running.elements(of: "when")
        var share = clauses.firstIndex(where: \.isPercent).map { clauses.remove(at: $0) }
        // A rule's first percentage is its share, so a second one must stay second.
        let second = clauses.firstIndex(where: \.isPercent)
        if let percent {
            share = percent == 100 && second == nil ? nil : share ?? .object(salt.map { [.init("salt", $0)] } ?? [])
            share?["percent"] = .percentOperand(percent)
        }
        if !keepsArms {
            share?["salt"] = salt
            share?["hash"] = nil
        }
        share?["by"] = by
        if let share { clauses.insert(share, at: second ?? clauses.count) }
        var rule = JSON.object([.init("name", .text(StudyReader.experimentMember)), .init("split", split)])
        (rule["when"], rule["salt"], rule["by"]) = (clauses.isEmpty ? nil : .list(clauses), salt, by)
        if keepsArms { rule["hash"] = running["hash"] }
        return rule
    }
}

extension Document {
    /// The position of a flag's first rule that leaves nobody for the rules after it.
    fileprivate func firstRuleForEveryone(of key: String, at now: Date) -> Int? {
        unkilledEntry(key)?.rules.firstIndex { $0.clauses.allSatisfy { $0.verdict(from: now) == true } }
    }
}

extension JSON {
    /// Rewrites a shorthand entry as a value and rules that serve the same.
    fileprivate mutating func expandShorthandAsItStands() {
        guard let isEnabled = self["enabled"]?.bool else { return }
        let clauses = shorthandClauses
        for name in Vocabulary.shorthand + ["enabled"] { self[name] = nil }
        self["value"] = isEnabled && clauses.isEmpty ? .true : .false
        guard isEnabled && !clauses.isEmpty else { return }
        let name = JSON.text(StudyReader.rolloutRule)
        self["rules"] = .list([.object([.init("name", name), .init("when", .list(clauses)), .init("value", .true)])])
    }
}
