import WigwagDomain

/// A document as it was written, before any of it is understood.
package enum JSONNode: Sendable {
    case null
    case scalar(FlagValue)
    case list([JSONNode])
    case object(JSONObject)
    /// Something that Foundation can't represent, such as `1e999`, or that is nested too deep to be a value.
    /// It spoils only the entry that holds it.
    case unreadable

    /// The deepest that a value can end: in a variant, in a rule, in an entry, and then its own levels.
    /// Stopping here also keeps recursion within a secondary thread's stack.
    static let maximumDepth = 7 + FlagValue.maximumDepth

    package var scalar: FlagValue? {
        if case .scalar(let value) = self { value } else { nil }
    }

    package var list: [JSONNode]? {
        if case .list(let nodes) = self { nodes } else { nil }
    }

    package var object: JSONObject? {
        if case .object(let object) = self { object } else { nil }
    }

    package var string: String? { scalar?.string }
    package var bool: Bool? { scalar?.bool }

    /// Nil if any part is unreadable, or if it is nested too deep.
    package var value: FlagValue? { value(levels: FlagValue.maximumDepth) }

    private func value(levels: Int) -> FlagValue? {
        switch self {
        case .null: return .null
        case .scalar(let value): return value
        case .list(let nodes) where levels > 0:
            let values = nodes.compactMap { $0.value(levels: levels - 1) }
            return values.count == nodes.count ? .array(values) : nil
        case .object(let object) where levels > 0:
            var values: [String: FlagValue] = [:]
            for (name, node) in object.members {
                guard let value = node.value(levels: levels - 1) else { return nil }
                values[name] = value
            }
            return .object(values)
        default: return nil
        }
    }

    /// For messages, which name a value's kind and never the value.
    package var kindName: String {
        switch self {
        case .null: "null"
        case .scalar(.bool): "a Boolean"
        case .scalar(.string): "text"
        case .scalar: "a number"
        case .list: "a list"
        case .object: "an object"
        case .unreadable: "unreadable"
        }
    }
}

package struct JSONObject: Sendable {
    /// In no particular order.
    package let members: [(name: String, node: JSONNode)]

    package var sortedMembers: [(name: String, node: JSONNode)] { members.sorted { $0.name < $1.name } }

    /// A member that is `null` counts as absent.
    package subscript(name: String) -> JSONNode? {
        for index in members.indices where members[index].name.isName(name) {
            if case .null = members[index].node { return nil }
            return members[index].node
        }
        return nil
    }

    /// The names of the members that are present and not in `known`, in order.
    package func names(outside known: [String]) -> [String] {
        var names: [String] = []
        for (name, node) in members where !known.contains(name) {
            if case .null = node { continue }
            names.append(name)
        }
        return names.sorted()
    }
}
