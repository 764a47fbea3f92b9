import Foundation
import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// A constraint of a strategy or a segment. A missing attribute fails its test, so it passes `NOT_IN` and anything inverted.
enum UnleashConstraint {
    static let userKey = "userId"
    static let currentTime = "currentTime"

    private static let textTests: [String: TextMatcher.Operation] = [
        "STR_CONTAINS": .contains, "STR_STARTS_WITH": .startsWith, "STR_ENDS_WITH": .endsWith,
    ]
    private static let comparisons = [
        "EQ": "equals", "GT": "greaterThan", "GTE": "atLeast", "LT": "lessThan", "LTE": "atMost",
    ]

    static func condition(_ json: JSON, naming names: inout AttributeNames) -> Condition {
        let test = Condition.attempting { () throws(Obstacle) in try Self.test(json, naming: &names) }
        return json["inverted"]?.truth == true ? !test : test
    }

    private static func test(_ json: JSON, naming names: inout AttributeNames) throws(Obstacle) -> Condition {
        guard let field = json["contextName"]?.nonEmptyText else { throw .malformed("a constraint's `contextName`") }
        let (operation, ignoresCase) = (json["operator"]?.string ?? "", json["caseInsensitive"]?.truth == true)
        let values = json.elements(of: "values").filter { $0.string != nil || $0.scalar?.wholeNumber != nil }
        // Unleash's SDKs disagree about an operand that they can't read, so there is no one answer to keep.
        let (value, unreadable) = (json["value"], Obstacle.malformed("the value for `\(operation)`"))
        if operation == "DATE_AFTER" || operation == "DATE_BEFORE" {
            guard let time = value?.timeInMilliseconds else { throw unreadable }
            let attribute = try field == currentTime ? nil : names.use(field, whereKeyIs: userKey)
            return try .time(attribute, isAfter: operation == "DATE_AFTER", milliseconds: time)
        }
        let attribute = try names.use(field, whereKeyIs: userKey)
        let parts = operation.split(separator: "_", maxSplits: 1).map(String.init)
        switch (parts.first, parts.last.flatMap { comparisons[$0] }) {
        case ("NUM", let test?):
            let number =
                value?.string.map { Int64($0).map(FlagValue.int) ?? Double($0[...].trimmed).map(FlagValue.double) }
                ?? value?.scalar
            guard let number, number.number?.isFinite == true else { throw unreadable }
            return .test(attribute, test, JSON(number))
        case ("SEMVER", let test?):
            guard let value, value.isSemanticVersion(numbers: 3) else { throw unreadable }
            return .test(attribute, "version" + test.capitalizingFirstLetter, value)
        default: break
        }
        switch operation {
        case "IN": return .text(attribute, .in, values)
        case "NOT_IN": return !.text(attribute, .in, values)
        case "IN_CIDR": return addresses(values.compactMap(\.string), in: attribute)
        case "REGEX":
            guard let pattern = value?.string else { throw unreadable }
            return .pattern(attribute, pattern, ignoringCase: ignoresCase)
        default:
            guard let test = textTests[operation] else { throw .unknownOperator(operation) }
            guard json["values"] != nil else { throw unreadable }
            return .text(attribute, test, values, ignoringCase: ignoresCase)
        }
    }

    /// Single addresses become a list. An IPv4 range that ends at a dot becomes a prefix, and any other can't be written.
    static func addresses(_ items: [String], in attribute: String) -> Condition {
        var (single, prefixes, others) = ([String](), [String](), [String]())
        for item in items {
            let parts = item.split(separator: "/", omittingEmptySubsequences: false)
            let numbers = parts[0].split(separator: ".", omittingEmptySubsequences: false)
            let isIPv4 = numbers.count == 4 && numbers.allSatisfy { UInt8($0).map(String.init) == String($0) }
            let bits = parts.count == 1 ? 32 : parts.count == 2 ? Int(parts[1]) : nil
            if isIPv4 && bits == 32 || parts.count == 1 && item.contains(":") {
                single.append(String(parts[0]))
            } else if isIPv4, let bits, [8, 16, 24].contains(bits) {
                prefixes.append(numbers.prefix(bits / 8).joined(separator: ".") + ".")
            } else if parts.count > 1 {
                others.append(item)
            }
        }
        let obstacle = Obstacle(
            cause: "no clause tests an address against the range \(others.first?.quoted ?? "")",
            advice: "have the app set an attribute for that network, and test it")
        return .between(
            .any([.text(attribute, .in, single.map(JSON.text)), .text(attribute, .startsWith, prefixes.map(JSON.text))]
            ),
            and: others.isEmpty ? .never : .has(attribute, isText: true), because: obstacle)
    }
}
