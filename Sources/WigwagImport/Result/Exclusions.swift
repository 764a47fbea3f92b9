import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// The segments and flags whose members might gain something if they were taken for non-members.
///
/// Only a rule that surely grants something is not counted. Where the values don't say which is the more generous, it is.
struct Exclusions {
    var segments: Set<String> = []
    var flags: Set<String> = []

    init(in entries: [JSON]) {
        let byKey = Dictionary(entries.map { ($0.entryKey ?? "", $0) }) { first, _ in first }
        var pending: [String] = []
        for entry in entries {
            for (rule, withholds) in zip(entry.elements(of: "rules"), Self.withholding(in: entry)) {
                for clause in rule.elements(of: "when") {
                    if let name = clause["segment"]?.string, withholds || clause["not"]?.bool == true {
                        segments.insert(name)
                    }
                    guard let key = clause["flag"]?.string, entry.entryKey != key + UnleashVariants.suffix else {
                        continue
                    }
                    // A non-member gets another value of the prerequisite. Only for `true` is that sure to match less.
                    if withholds || clause["is"] != .true { pending.append(key) }
                }
            }
        }
        while let key = pending.popLast() {
            guard flags.insert(key).inserted, let entry = byKey[key] else { continue }
            segments.formUnion(entry.operands(of: "segment"))
            pending += entry.operands(of: "flag")
        }
    }

    /// For each rule, whether its users might get something more from a later rule or from the flag's own value.
    static func withholding(in entry: JSON) -> [Bool] {
        let values = entry.elements(of: "rules").map { rule in
            rule["split"]?.elements.map { $0["value"] } ?? [rule["value"]]
        }
        // One variant of a feature is no more generous than another.
        if entry.entryKey?.hasSuffix(UnleashVariants.suffix) == true
            && entry["value"]?["name"]?.string == UnleashVariants.disabledName
        {
            return values.map { _ in false }
        }
        let isBoolean = entry["type"]?.string == ValueKind.boolean.rawValue
        func isOff(_ value: JSON?) -> Bool { value?.looksOff != false || !isBoolean && value == entry["offValue"] }
        var later: Set<JSON?> = [entry["value"]]
        return values.reversed().map { own in
            defer { later.formUnion(own) }
            if later.count == 1 && Set(own) == later { return false }
            // Being out of a Boolean's split is no worse than its false variant, unless a later rule serves true.
            if isBoolean { return own.contains { $0 != .true } && later.contains { $0 != .false } }
            return own.contains(where: isOff) && later.contains { !own.contains($0) || !isOff($0) }
                || later.contains { !isOff($0) && !own.contains($0) }
        }.reversed()
    }
}

extension JSON {
    private static let offWords: Set = [
        "", "off", "none", "false", "control", "disabled", "blocked", "denied", "banned", "hidden",
    ]

    /// Whether this value usually means that a feature is withheld.
    var looksOff: Bool {
        string.map { Self.offWords.contains($0.lowercased()) }
            ?? (self == .false || scalar == 0 || kind == .list && elements.isEmpty || self["enabled"] == .false)
    }
}
