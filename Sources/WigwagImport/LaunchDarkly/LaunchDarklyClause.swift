import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// A clause that tests an attribute. It matches if any of its values does, and never if the attribute is missing.
struct LaunchDarklyClause {
    private static let numberTests = [
        "lessThan": "lessThan", "lessThanOrEqual": "atMost", "greaterThan": "greaterThan",
        "greaterThanOrEqual": "atLeast",
    ]
    private static let versionTests = [
        "semVerEqual": "versionEquals", "semVerLessThan": "versionLessThan", "semVerGreaterThan": "versionGreaterThan",
    ]

    let attribute: LaunchDarklyAttribute
    private let operation: String
    private let values: [JSON]
    private let isNegated: Bool

    /// Nil if the reference to the attribute is malformed.
    init?(_ json: JSON) {
        guard let attribute = LaunchDarklyAttribute(json["attribute"], of: json["contextKind"]) else { return nil }
        (self.attribute, operation, values) = (attribute, json["op"]?.string ?? "", json.elements(of: "values"))
        isNegated = json["negate"]?.truth == true
    }

    func condition(naming names: inout AttributeNames) throws(Obstacle) -> Condition {
        let name = try attribute.name(in: &names)
        if attribute.path == ["anonymous"], operation == "in", values.contains(.false) != isNegated {
            // A context that doesn't say is not anonymous, so this must hold without the attribute.
            let exists = Condition.has(try attribute.key.name(in: &names), isText: true)
            return values.contains(.true) != isNegated
                ? exists : .all([exists, !.named(generated: name, .text(name, .in, [.true]))])
        }
        if operation == "in" { return isNegated ? .inequality(name, values) : .equality(name, values) }
        guard operation == "before" || operation == "after" else {
            let test = try test(of: name)
            return isNegated ? test.failing(having: name) : test
        }
        // An attribute may be a text or a number of milliseconds, and each needs a clause of its own.
        let times = values.compactMap { $0.timeInMilliseconds ?? $0.scalar?.number }
        let isAfter = operation == "after"
        guard let time = isAfter ? times.min() : times.max() else {
            return isNegated ? .has(name, isText: false) : .never
        }
        let tests = [
            try Condition.time(name, isAfter: isAfter, milliseconds: time),
            .test(name, isAfter ? "greaterThan" : "lessThan", JSON(.double(time))),
        ]
        return .any(isNegated ? tests.map { $0.failing(having: name) } : tests)
    }

    private func test(of name: String) throws(Obstacle) -> Condition {
        if operation == "matches" { return .any(values.compactMap(\.string).map { .pattern(name, $0) }) }
        if let text = TextMatcher.Operation(rawValue: operation) {
            return .text(name, text, values.filter { $0.string != nil })
        }
        if let test = Self.numberTests[operation] {
            // The widest limit includes the others.
            let limits = values.filter { $0.number != nil }.sorted { $0.scalar?.number ?? 0 < $1.scalar?.number ?? 0 }
            return (operation.hasPrefix("less") ? limits.last : limits.first).map { .test(name, test, $0) } ?? .never
        }
        guard let test = Self.versionTests[operation] else { throw .unknownOperator(operation) }
        return .any(values.filter { $0.isSemanticVersion(numbers: 1) }.map { .test(name, test, $0) })
    }
}
