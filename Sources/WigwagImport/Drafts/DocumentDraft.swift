import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Collects a vendor's flags as entries, with an account of what didn't carry over.
///
/// Nothing that is lost widens an audience. A rule with an unknown test still serves the users who surely match it. Those
/// who only might are given the flag's cautious value, since a later rule could give them more than the vendor did.
struct DocumentDraft {
    /// What other flags need to know about one that has been added.
    struct Outcome {
        let values: [JSON]
        let mayHaveNoValue: Bool
        let cautiousValue: JSON?
        /// Whether every user gets the vendor's value. Otherwise some get the cautious value, or none.
        let isExact: Bool
        /// The length of its longest chain of prerequisites.
        let depth: Int
    }

    var conditions = ConditionWriter()
    var attributes = AttributeNames()
    var notes: [String] = []
    private(set) var losses: [Loss] = []
    private(set) var outcomes: [String: Outcome] = [:]
    private(set) var entries: [String: JSON] = [:]
    private var size = 0

    mutating func lose(_ key: String, _ what: String, _ obstacle: Obstacle) {
        let loss = Loss(flag: key, what, obstacle)
        if !losses.reversed().prefix(while: { $0.flag == key }).prefix(20).contains(loss) { losses.append(loss) }
    }

    /// Notes something once.
    mutating func note(_ sentence: String) {
        if !notes.contains(sentence) { notes.append(sentence) }
    }

    /// Prerequisites that can't be met leave a flag with no rules, and so with nothing to keep a later edit behind them.
    mutating func noteIfUnmet(_ prerequisites: Condition, of key: String) {
        guard prerequisites.isNever else { return }
        notes.append(
            "Nobody can meet the prerequisites of `\(key)`, so they are left out, with the rules behind them. A rule that you add won't have them."
        )
    }

    /// Marks a flag as off at the vendor. It is killed unless that would make a Boolean false where the vendor gives the app's default.
    mutating func turnOff(_ flag: inout FlagDraft) {
        flag.isKilled = flag.offValue != nil || !flag.values.contains { $0.bool != nil }
        guard !flag.isKilled else { return }
        flag.rules.insert(RuleDraft(label: "off", name: OffRule.name, when: .always, value: nil), at: 0)
        note(
            "A Boolean that is off and has no off value starts with a rule named `off`, which serves the app's default. Remove that rule to turn it on."
        )
    }

    /// Any flag that this one depends on must have been added first.
    mutating func add(_ flag: FlagDraft) throws(ImportRefusal) {
        let values = flag.values
        if let obstacle = obstacle(toAdding: flag.key, values: values) {
            return lose(flag.key, "the flag is left out", obstacle)
        }
        if OperationalKeys().all.contains(flag.key) {
            note(
                "Wigwag's client reads `\(flag.key)` itself, to show maintenance or to ask for an update. Check that this is meant."
            )
        }
        let kind = ValueKind(sharedBy: values)
        var flag = flag
        if kind == .boolean {
            flag.cautiousValue = .false
        } else if flag.cautiousValue?.looksOff != true {
            let lost = flag.rules.filter { !$0.condition.obstacles.isEmpty }.flatMap(\.values)
            flag.cautiousValue = lost.first { $0?.looksOff == true } ?? flag.cautiousValue
        }
        let (rules, isExact) = rules(of: flag, isBoolean: kind == .boolean)

        let members: [(String, JSON?)] = [
            ("flag", .text(flag.key)), ("type", kind.map { .text($0.rawValue) }),
            ("description", flag.description.map(JSON.text)),
            ("tags", flag.tags.isEmpty ? nil : .list(flag.tags.map(JSON.text))), ("value", flag.value),
            ("killed", flag.isKilled ? .true : nil),
            // A killed Boolean serves false without being told.
            ("offValue", flag.offValue == .false && flag.value?.bool != nil ? nil : flag.offValue),
            (PrivacySettings.serverOnlyMember, flag.isServerOnly ? .true : nil),
            ("rules", rules.isEmpty ? nil : .list(rules)),
        ]
        let entry = JSON.object(members.compactMap { name, value in value.map { .init(name, $0) } })
        size += entry.size
        guard size <= DocumentLimits.bytes, entries.count < DocumentLimits.flags else { throw .tooLarge }
        entries[flag.key] = entry
        outcomes[flag.key] = Outcome(
            values: values,
            mayHaveNoValue: flag.value == nil || flag.rules.contains { $0.values.contains(nil) }
                || !isExact && flag.cautiousValue == nil,
            cautiousValue: flag.cautiousValue, isExact: isExact && !flag.isInLoop,
            depth: entry.operands(of: "flag").compactMap { outcomes[$0].map { $0.depth + 1 } }.max() ?? 0)
    }

    private func obstacle(toAdding key: String, values: [JSON]) -> Obstacle? {
        guard Entry.isValidKey(key) else { return .unusableKey }
        guard entries[key] == nil else {
            return Obstacle(cause: "an earlier flag has the same key", advice: "check that the first is the right one")
        }
        guard values.allSatisfy(\.isValue) else {
            return Obstacle(
                cause: "a value is nested more than \(FlagValue.maximumDepth) deep, or has a number that is too large",
                advice: "write the flag by hand")
        }
        return nil
    }

    private mutating func rules(of flag: FlagDraft, isBoolean: Bool) -> (rules: [JSON], isExact: Bool) {
        var (written, isExact) = ([JSON](), true)
        // From this rule on, nothing but the cautious value is served.
        let cautiousFrom =
            flag.value == flag.cautiousValue
            ? flag.rules.lastIndex { $0.values.contains { $0 != flag.cautiousValue } }.map { $0 + 1 } ?? 0 : .max
        for (index, rule) in flag.rules.enumerated() {
            var (obstacles, own) = (rule.condition.obstacles, [JSON]())
            do {
                own = try write(
                    rule.steps, when: rule.condition.bound(assuming: false), of: flag.key, isShared: rule.isRollout)
            } catch {
                obstacles.insert(error, at: 0)
            }
            guard !obstacles.isEmpty else {
                written += own
                continue
            }
            isExact = false
            var what = "\(rule.label) \(own.isEmpty ? "is left out" : "serves only the users who surely match it")"
            let isHarmless = isBoolean && rule.values.allSatisfy { $0 == .true } || index + 1 >= cautiousFrom
            if !isHarmless {
                let possibly = Condition.all([rule.condition.bound(assuming: true), .any(rule.steps.map(\.condition))])
                let hold = RuleDraft.Step(name: "in place of \(rule.label)", serving: .value(flag.cautiousValue))
                let forEveryone = JSON.object([.init("name", .text(hold.name ?? ""))] + hold.serving.members)
                own += (try? write([hold], when: possibly, of: flag.key, isShared: true)) ?? [forEveryone]
            }
            if !isHarmless || !isBoolean {
                what +=
                    ", and everyone else who might match it gets \(flag.cautiousValue?.preview ?? "the app's default")"
            }
            written += own
            for obstacle in obstacles.prefix(5) { lose(flag.key, what, obstacle) }
        }
        return (written, isExact)
    }

    private mutating func write(_ steps: [RuleDraft.Step], when condition: Condition, of key: String, isShared: Bool)
        throws(Obstacle) -> [JSON]
    {
        var rules: [JSON] = []
        for step in steps {
            let (name, serving) = (step.name.map { [JSON.Member("name", .text($0))] } ?? [], step.serving.members)
            rules += try conditions.alternatives(of: .all([condition, step.condition]), for: key, isShared: isShared)
                .map {
                    .object(name + ($0.isEmpty ? [] : [.init("when", .list($0.map(\.json)))]) + serving)
                }
        }
        return rules
    }
}

extension ValueKind {
    /// The type that all of a flag's values have, or nil if it has none.
    fileprivate init?(sharedBy values: [JSON]) {
        let kinds = Set(values.map { $0.hasDecimalPoint ? .number : $0.scalar.map(ValueKind.init(of:)) ?? .json })
        guard let first = kinds.first else { return nil }
        self = kinds.count == 1 ? first : kinds == [.integer, .number] ? .number : .json
    }
}
