import Foundation
import WigwagDomain
import WigwagPrimitives

/// Typed accessors for a document's members. Each returns nil for an absent member, and throws a defect for one of the
/// wrong type.
extension JSON {
    @inline(__always)
    package func read<Value>(
        _ name: String, as expected: String, like example: String, _ convert: (JSON) -> Value?,
        advice: (JSON) -> String? = { _ in nil }
    ) throws(Defect) -> Value? {
        guard let member = self[name] else { return nil }
        guard let value = convert(member) else {
            var defect = Defect.wrongKind(name, expected: expected, example: example)
            defect.advice = advice(member)
            throw defect
        }
        return value
    }

    package func text(_ name: String) throws(Defect) -> String? {
        try read(name, as: "text", like: "\"…\"") { $0.string }
    }

    package func bool(_ name: String) throws(Defect) -> Bool? {
        try read(name, as: "a Boolean", like: "true") { $0.bool }
    }

    package func list(_ name: String) throws(Defect) -> Elements? {
        try read(name, as: "a list", like: "[…]") { $0.kind == .list ? $0.elements : nil }
    }

    /// The items are checked and left as they were written. A lone item counts as a list of one.
    package func texts(_ name: String) throws(Defect) -> JSON? {
        try read(name, as: "a list of texts, whole numbers or Booleans", like: "[\"a\", \"b\"]") { operand in
            operand.items.allSatisfy {
                $0.kind == .string ? $0.isValue : $0.kind == .bool || $0.scalar?.wholeNumber != nil
            } ? operand : nil
        } advice: { operand in
            operand.items.first { $0.kind == .number && $0.scalar?.wholeNumber == nil }.map {
                "put \($0.line.prefix(60)) in quotes, since it is a fraction or too large for 64 bits"
            }
        }
    }

    func number(_ name: String) throws(Defect) -> FlagValue? {
        try read(name, as: "a number", like: "10") { $0.scalar?.number == nil ? nil : $0.scalar }
    }

    func version(_ name: String) throws(Defect) -> Version? {
        try read(name, as: "a version in quotes", like: "\"2.10\"") {
            $0.string.flatMap(Version.init)
        } advice: {
            $0.string.flatMap(Version.trouble)
        }
    }

    package func time(_ name: String) throws(Defect) -> Date? {
        try read(name, as: "a date, or a time with a zone", like: "\"2027-03-01T09:00:00Z\"") {
            $0.string.flatMap(Timestamp.parse)
        }
    }

    func buckets(_ name: String) throws(Defect) -> Range<UInt32>? {
        try read(name, as: "a number from 0 to 100, or a rising pair of them", like: "25") { operand in
            if let to = operand.scalar?.number { return Bucketing.range(from: 0, to: to) }
            guard case let pair = Array(operand.elements.prefix(3)), pair.count == 2, let from = pair[0].scalar?.number,
                let to = pair[1].scalar?.number
            else { return nil }
            return Bucketing.range(from: from, to: to)
        }
    }

    func hashScheme() throws(Defect) -> VendorHash.Scheme? {
        try read("hash", as: "launchdarkly, unleash, growthbook1 or growthbook2", like: "\"unleash\"") {
            $0.string.flatMap(VendorHash.Scheme.init)
        }
    }

    package func allow(only known: [String]) throws(Defect) {
        if let name = names(outside: known).first { throw .unknownMember(name, known: known) }
    }

    /// The names of the members that are present and not in `known`, in order.
    package func names(outside known: [String]) -> [String] {
        distinctMembers.filter { $0.value.kind != .null && !known.contains($0.name) }.map(\.name).sorted()
    }

    /// The elements of a list member. A member that is missing, or isn't a list, has none.
    package func elements(of name: String) -> [JSON] { self[name].map { Array($0.elements) } ?? [] }

    /// The elements of a list member that are objects, with their positions.
    package func objects(in name: String) -> [(index: Int, json: JSON)] {
        self[name]?.elements.enumerated().compactMap { $1.kind == .object ? ($0, $1) : nil } ?? []
    }

    /// The key of an entry.
    package var entryKey: String? { self["flag"]?.string ?? self["key"]?.string }

    /// The name of the value's type. Messages use it because they must never quote the value.
    package var kindName: String {
        switch kind {
        case .null: "null"
        case .bool: "a Boolean"
        case .string: string == nil ? "unreadable" : "text"
        case .number: number == nil ? "unreadable" : "a number"
        case .list: "a list"
        case .object: "an object"
        }
    }
}
