import WigwagDomain
import WigwagFormat
import WigwagPrimitives

// These recognise the parts of an entry that edits rewrite.
extension JSON {
    package static func clause(_ attribute: String?, _ test: String, _ operand: JSON) -> JSON {
        var clause = JSON.object([Member(test, operand)])
        clause["attribute"] = attribute.map { JSON(.string($0)) }
        return clause
    }

    /// The position of an entry's first rollout rule, if neither it nor anything after it serves other than false.
    var idleRolloutIndex: Int? {
        let rules = objects(in: "rules").drop { !$0.json.isNamedRollout }
        return self["value"]?.bool == false && rules.allSatisfy { $0.json["value"]?.bool == false }
            ? rules.first?.index : nil
    }

    var isNamedRollout: Bool {
        self["split"] == nil
            && self["name"]?.string.map { $0 == Rollout.name || $0.hasPrefix(Rollout.name + " from ") } == true
    }

    /// Whether a clause is a percentage that starts at 0. Any other range is a slice shared with other flags.
    var isPercent: Bool {
        guard let operand = self["percent"]?.value, self["not"]?.bool != true else { return false }
        return operand.number != nil || operand.elements.first == 0
    }

    var percentClause: JSON? {
        self["split"] == nil ? self["when"]?.elements.first(where: \.isPercent) : nil
    }

    /// Whether a rule has a percentage that a rollout of this value may change. One that serves false is a holdout, unless
    /// false is what is being rolled out.
    func isShare(whenRollingOut value: JSON?) -> Bool {
        percentClause != nil && (self["value"]?.bool != false || value?.bool == false)
    }

    /// Whether a rule has no conditions but these. A split that covers a user still skips them if they lack its ID.
    func covers(_ conditions: [JSON]) -> Bool {
        kind == .object && [nil, .list].contains(self["when"]?.kind)
            && elements(of: "when").allSatisfy(conditions.contains)
    }

    /// Whether a rule serves every user who meets these conditions, so that none of them reaches a later rule.
    func servesAll(meeting conditions: [JSON]) -> Bool { self["split"] == nil && covers(conditions) }

    /// The position of the first later rule that serves all the users whom an entry's rule leaves out only by its percentage.
    /// Nil if there is none, so that they can get the flag's own value.
    func ruleForRest(ofRule index: Int) -> Int? {
        let rules = elements(of: "rules")
        let audience = rules[index].elements(of: "when").filter { !$0.isPercent }
        return rules[(index + 1)...].firstIndex { $0.servesAll(meeting: audience) }
    }

    /// Whether all the users whom an entry's rule leaves out get its value anyway, from later rules or from the flag's own value.
    func servesRestAlike(ofRule index: Int) -> Bool {
        let rules = elements(of: "rules")
        let servers = ruleForRest(ofRule: index).map { rules[index...$0] } ?? rules[index...] + [self]
        return servers.allSatisfy { $0["split"] == nil && $0["value"] == rules[index]["value"] }
    }

    /// Whether an entry that has no malformed rule can give anyone this value. Nobody reaches a rule at 0%, a variant with weight 0,
    /// or what follows a rule without conditions.
    func canServe(_ value: JSON) -> Bool {
        let rules = elements(of: "rules").filter { $0.percentClause?["percent"] != .percentOperand(0) }
        let servers = rules.firstIndex { $0.servesAll(meeting: []) }.map { rules[...$0] } ?? rules[...] + [self]
        let variants = servers.flatMap { $0.elements(of: "split") }.filter { $0["weight"]?.scalar != 0 }
        return (servers + variants).contains { $0["value"] == value }
    }

    /// A rule's percentages after the first that put users in other buckets, as a holdout with its own salt does. They narrow
    /// its audience like any other condition.
    var narrowingPercentClauses: [JSON] {
        let shares = elements(of: "when").filter(\.isPercent)
        return shares.filter { share in Vocabulary.bucketing.contains { share[$0] != shares.first?[$0] } }
    }

    /// The clauses that an entry's shorthand stands for.
    var shorthandClauses: [JSON] {
        let meanings: [(member: String, attribute: String?, test: String)] = [
            ("cohorts", AttributeName.cohorts, "in"), ("regions", AttributeName.region, "in"),
            ("minAppVersion", AttributeName.appVersion, "versionAtLeast"),
            ("maxAppVersion", AttributeName.appVersion, "versionAtMost"), ("rolloutPercentage", nil, "percent"),
        ]
        return meanings.compactMap { name, attribute, test in
            self[name].flatMap { $0.items.isEmpty ? nil : .clause(attribute, test, $0) }
        }
    }

    /// Rewrites a shorthand entry as a value and a rule, whose percentage the caller then sets. Both forms use the key
    /// as the default salt, so no user changes bucket.
    mutating func expandShorthand() {
        var rule = JSON(["name": .string(Rollout.name), "value": true])
        rule["when"] = .list(shorthandClauses.filter { $0["percent"] == nil })
        for name in Vocabulary.shorthand + ["enabled"] { self[name] = nil }
        self["value"] = .false
        self["rules"] = .list([rule])
    }
}
