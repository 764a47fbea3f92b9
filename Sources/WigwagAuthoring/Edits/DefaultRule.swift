import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// The last rule of an imported flag that has prerequisites. It serves the vendor's default to the users who meet them, and the
/// flag's own value is for those who don't. A rule that an edit adds must therefore go before it, and have the same conditions.
package enum DefaultRule {
    package static let name = "default rule"

    /// Where an entry's default rule is. It takes several rules if its prerequisites have alternatives.
    static func positions(in entry: JSON) -> [Int] {
        entry.objects(in: "rules").filter { _, rule in
            rule["name"]?.string == name && rule.objects(in: "when").contains { $0.json["flag"] != nil }
        }.map(\.index)
    }

    /// Makes an entry's default rule serve a value, and returns false if it has none.
    static func serve(_ value: JSON, in entry: inout JSON) throws(EditRefusal) -> Bool {
        var rules = entry.elements(of: "rules")
        let positions = positions(in: entry)
        guard !positions.isEmpty else { return false }
        guard positions.allSatisfy({ rules[$0]["split"] == nil }) else {
            throw EditRefusal(
                "the flag's own value is only for users who fail its prerequisites, and the others get a split",
                fix: "change the split with `wigwag rollout`, or kill the flag")
        }
        for position in positions { rules[position]["value"] = value.replacing(rules[position]["value"]) }
        entry["rules"] = .list(rules)
        return true
    }

    /// Makes an entry's default rule serve false where it serves true, and returns whether there was such a rule.
    static func turnOff(in entry: inout JSON) -> Bool {
        var rules = entry.elements(of: "rules")
        let open = positions(in: entry).filter { rules[$0]["value"] == .true }
        guard !open.isEmpty else { return false }
        for position in open { rules[position]["value"] = .false }
        entry["rules"] = .list(rules)
        return true
    }

    /// The conditions of an entry's default rule, which are the flag's prerequisites. Nil if it has no such rule, or several.
    static func prerequisites(in entry: JSON) -> [JSON]? {
        let positions = positions(in: entry)
        return positions.count == 1 ? entry.elements(of: "rules")[positions[0]].elements(of: "when") : nil
    }

    /// The conditions that a new rule with this name must start with, or nil if the entry has no default rule.
    static func conditions(forNewRule name: String, in entry: JSON) throws(EditRefusal) -> [JSON]? {
        guard positions(in: entry).count <= 1 else {
            throw EditRefusal(
                "the flag's prerequisites have several alternatives, and a new rule would escape them",
                fix: "add a rule named \"\(name)\" with the conditions that it needs")
        }
        return prerequisites(in: entry)
    }

    /// Puts a rule with this name and no value before an entry's default rule, for a rollout to fill in. If the default rule
    /// already serves `value`, it would undo the new rule. It then serves the flag's own value, or is left for `turnOff`
    /// if `value` is true. It is never removed, because later edits learn the prerequisites from it.
    static func makeRoom(for name: String, serving value: JSON, in entry: inout JSON) throws(EditRefusal) {
        guard let conditions = try conditions(forNewRule: name, in: entry), let place = positions(in: entry).first
        else { return }
        var rules = entry.elements(of: "rules")
        if value != .true && rules[place]["value"] == value { rules[place]["value"] = entry["value"] }
        rules.insert(.object([.init("name", .text(name)), .init("when", .list(conditions))]), at: place)
        entry["rules"] = .list(rules)
    }
}

/// The first rule of an imported Boolean that is off at its vendor and has no off value. It serves the app's default to everyone.
package enum OffRule {
    package static let name = "off"

    static func isFirst(in entry: JSON) -> Bool { entry.elements(of: "rules").first == JSON(["name": .string(name)]) }
}
