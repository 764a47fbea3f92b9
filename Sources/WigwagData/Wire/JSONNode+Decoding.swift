import Foundation
import WigwagDomain

extension JSONObject {
    /// Parses a document's envelope, refusing what is past a limit before looking inside it.
    package init(document data: Data) throws(DocumentRefusal) {
        self = try Envelope.parse(data)
    }
}

extension Outline {
    /// Parses a document as `JSONObject` does, holding one entry at a time.
    init(document data: Data) throws(DocumentRefusal) {
        self = try Envelope.parse(data)
    }
}

private protocol EnvelopeContent {
    static func reading(_ container: KeyedDecodingContainer<Name>) -> Self
}

extension JSONObject: EnvelopeContent {
    fileprivate static func reading(_ container: KeyedDecodingContainer<Name>) -> JSONObject {
        JSONObject(container, depth: 1)
    }
}

extension Outline: EnvelopeContent {
    fileprivate static func reading(_ container: KeyedDecodingContainer<Name>) -> Outline {
        guard let list = try? container.nestedUnkeyedContainer(forKey: .flags), let count = list.count else {
            return Outline(JSONObject(container, depth: 1))
        }
        var (next, guess) = (Element(container: list), Guess.object)
        return Outline(JSONObject(container, without: .flags, depth: 1), entries: count) {
            next.node(guess: &guess, elements: .number, depth: 2)
        }
    }
}

private struct Envelope<Content: EnvelopeContent>: Decodable {
    let content: Content

    static func parse(_ data: Data) throws(DocumentRefusal) -> Content {
        guard data.count <= DocumentLimits.bytes else { throw .tooLarge }
        // The second is for UTF-16, which Foundation also reads.
        guard JSONTokens.areSound(in: data) || data.prefix(4).contains(0) && data.isJSON else { throw .notJSON }
        do {
            return try JSONDecoder().decode(Envelope.self, from: data).content
        } catch let refusal as DocumentRefusal {
            throw refusal
        } catch DecodingError.typeMismatch, DecodingError.valueNotFound {
            throw .notAnObject
        } catch {
            throw .notJSON
        }
    }

    init(from decoder: any Decoder) throws {
        let container = try decoder.container(keyedBy: Name.self)
        let count =
            (try? container.nestedUnkeyedContainer(forKey: .flags))?.count
            ?? (try? container.nestedContainer(keyedBy: Name.self, forKey: .flags))?.allKeys.count
        guard count ?? 0 <= DocumentLimits.flags else { throw DocumentRefusal.tooManyFlags }
        content = Content.reading(container)
    }
}

private struct Name: CodingKey {
    static let flags = Name(stringValue: "flags")

    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
}

/// `JSONDecoder` can't be asked what a value is, and a wrong guess costs several times what a right one does.
/// Guessing from the member's name keeps a sync several times cheaper. The guess never changes the result.
private enum Guess: CaseIterable {
    case bool, string, number, list, object

    static let all = allCases

    init(member name: String) {
        switch name {
        case "value", "enabled", "killed", "not", "is": self = .bool
        case "when", "rules", "in", "split", "flags": self = .list
        case "percent", "weight", "rolloutPercentage": self = .number
        default: self = .string
        }
    }
}

/// A member of an object or the next element of a list.
private protocol Slot {
    mutating func bool() throws -> Bool
    mutating func string() throws -> String
    mutating func number() throws -> FlagValue
    mutating func list() throws -> any UnkeyedDecodingContainer
    mutating func object() throws -> KeyedDecodingContainer<Name>
    mutating func isNull() throws -> Bool
    mutating func skip()
}

extension Slot {
    /// Leaves the kind that it found in `guess`.
    mutating func node(guess: inout Guess, elements: Guess, depth: Int) -> JSONNode {
        if let node = try? read(guess, elements: elements, depth: depth) { return node }
        if (try? isNull()) == true { return .null }
        for other in Guess.all where other != guess {
            guard let node = try? read(other, elements: elements, depth: depth) else { continue }
            guess = other
            return node
        }
        skip()
        return .unreadable
    }

    private mutating func read(_ kind: Guess, elements: Guess, depth: Int) throws -> JSONNode {
        switch kind {
        case .bool: return .scalar(.bool(try bool()))
        case .string: return .scalar(.string(try string()))
        case .number: return .scalar(try number())
        case .object:
            let container = try object()
            return depth < JSONNode.maximumDepth ? .object(JSONObject(container, depth: depth + 1)) : .unreadable
        case .list:
            var next = Element(container: try list())
            guard depth < JSONNode.maximumDepth else { return .unreadable }
            var guess = elements
            return .list(
                (0..<(next.container.count ?? 0)).map { _ in
                    next.node(guess: &guess, elements: .number, depth: depth + 1)
                })
        }
    }
}

extension JSONObject {
    fileprivate init(_ container: KeyedDecodingContainer<Name>, without omitted: Name? = nil, depth: Int) {
        var keys = container.allKeys
        if let omitted { keys.removeAll { $0.stringValue == omitted.stringValue } }
        members = keys.map { key in
            let name = key.stringValue
            var member = Member(container: container, key: key)
            var guess = Guess(member: name)
            return (
                name: name, node: member.node(guess: &guess, elements: name == "in" ? .string : .object, depth: depth)
            )
        }
    }
}

private struct Member: Slot {
    let container: KeyedDecodingContainer<Name>
    let key: Name

    func bool() throws -> Bool { try container.decode(Bool.self, forKey: key) }
    func string() throws -> String { try container.decode(String.self, forKey: key) }
    func list() throws -> any UnkeyedDecodingContainer { try container.nestedUnkeyedContainer(forKey: key) }
    func object() throws -> KeyedDecodingContainer<Name> {
        try container.nestedContainer(keyedBy: Name.self, forKey: key)
    }
    func isNull() throws -> Bool { try container.decodeNil(forKey: key) }
    func skip() {}

    func number() throws -> FlagValue {
        FlagValue(number: try container.decode(Double.self, forKey: key)) {
            try container.decode(Int64.self, forKey: key)
        }
    }
}

private struct Element: Slot {
    private struct Number: Decodable {
        let value: FlagValue

        init(from decoder: any Decoder) throws {
            value = FlagValue(number: try Double(from: decoder)) { try Int64(from: decoder) }
        }
    }

    var container: any UnkeyedDecodingContainer

    mutating func bool() throws -> Bool { try container.decode(Bool.self) }
    mutating func string() throws -> String { try container.decode(String.self) }
    mutating func number() throws -> FlagValue { try container.decode(Number.self).value }
    mutating func list() throws -> any UnkeyedDecodingContainer { try container.nestedUnkeyedContainer() }
    mutating func object() throws -> KeyedDecodingContainer<Name> { try container.nestedContainer(keyedBy: Name.self) }
    mutating func isNull() throws -> Bool { try container.decodeNil() }
    mutating func skip() { _ = try? container.superDecoder() }
}
