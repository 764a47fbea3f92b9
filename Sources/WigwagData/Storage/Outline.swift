import Foundation
import WigwagDomain

/// A document's parsed JSON, stored beside it because `JSONDecoder` would take three quarters of a launch.
///
/// It holds the document as written and not its compiled rules, so a later release that understands more rules
/// reads them from an old cache. Each node is a tag byte and its content. Numbers take 8 bytes and counts 4,
/// little-endian; text is a count and UTF-8; a list is a count and nodes; an object is a count and pairs of text and node.
struct Outline: Sendable {
    fileprivate enum Tag: UInt8 {
        case null, no, yes, int, double, string, list, object, unreadable
    }

    let bytes: Data

    init(bytes: Data) {
        self.bytes = bytes
    }

    init(_ envelope: JSONObject) {
        var writer = Writer()
        writer.append(.object(envelope))
        bytes = Data(writer.bytes)
    }

    /// An envelope that has no `flags`, and the elements of that list.
    init(_ envelope: JSONObject, entries count: Int, next: () -> JSONNode) {
        var writer = Writer()
        writer.append(.object, UInt32(envelope.members.count + 1))
        writer.append(envelope.members)
        writer.append("flags")
        writer.append(.list, UInt32(count))
        for _ in 0..<count { writer.append(next()) }
        bytes = Data(writer.bytes)
    }

    /// Calls `body` with the envelope, whose `flags` is left empty if it is a list, and with the elements of that
    /// list, each made as it is asked for. Nil if the bytes are not an outline.
    func read<Result>(_ body: (JSONObject, Entries) -> Result) -> Result? {
        bytes.withUnsafeBytes { raw in
            var (reader, entries) = (Reader(rest: raw), Entries(reader: Reader(rest: raw), underestimatedCount: 0))
            guard reader.tag() == .object else { return nil }
            let members = reader.members { reader, name in
                var list = reader
                guard name == "flags", list.tag() == .list, let count = list.count() else {
                    return reader.node(depth: 1)
                }
                entries = Entries(reader: list, underestimatedCount: count)
                return reader.skip(depth: 1) ? .list([]) : nil
            }
            return members.map { body(JSONObject(members: $0), entries) }
        }
    }

    struct Entries: Sequence, IteratorProtocol {
        fileprivate var reader: Reader
        fileprivate(set) var underestimatedCount: Int

        mutating func next() -> JSONNode? {
            guard underestimatedCount > 0 else { return nil }
            underestimatedCount -= 1
            return reader.node(depth: 2)
        }
    }

    private struct Writer {
        var bytes: [UInt8] = []

        mutating func append(_ node: JSONNode) {
            switch node {
            case .null: append(Tag.null.rawValue)
            case .scalar(.bool(let value)): append(value ? Tag.yes.rawValue : Tag.no.rawValue)
            case .scalar(.int(let value)): append(.int, value)
            case .scalar(.double(let value)): append(.double, value.bitPattern)
            case .scalar(.string(let text)):
                append(Tag.string.rawValue)
                append(text)
            case .list(let nodes):
                append(.list, UInt32(nodes.count))
                for node in nodes { append(node) }
            case .object(let object):
                append(.object, UInt32(object.members.count))
                append(object.members)
            case .scalar, .unreadable: append(Tag.unreadable.rawValue)
            }
        }

        mutating func append(_ members: [(name: String, node: JSONNode)]) {
            for (name, node) in members {
                append(name)
                append(node)
            }
        }

        mutating func append(_ tag: Tag, _ number: some FixedWidthInteger) {
            append(tag.rawValue)
            append(number)
        }

        mutating func append(_ number: some FixedWidthInteger) {
            withUnsafeBytes(of: number.littleEndian) { bytes.append(contentsOf: $0) }
        }

        mutating func append(_ text: String) {
            append(UInt32(text.utf8.count))
            bytes += text.utf8
        }
    }

    fileprivate struct Reader {
        var rest: UnsafeRawBufferPointer

        mutating func node(depth: Int) -> JSONNode? {
            guard depth <= JSONNode.maximumDepth, let tag = tag() else { return nil }
            switch tag {
            case .null: return .null
            case .no, .yes: return .scalar(.bool(tag == .yes))
            case .int: return number(Int64.self).map { .scalar(.int($0)) }
            case .double: return number(UInt64.self).map { .scalar(.double(Double(bitPattern: $0))) }
            case .string: return text().map { .scalar(.string($0)) }
            case .unreadable: return .unreadable
            case .list: return items { $0.node(depth: depth + 1) }.map(JSONNode.list)
            case .object:
                return members { reader, _ in reader.node(depth: depth + 1) }.map { .object(JSONObject(members: $0)) }
            }
        }

        /// Passes over a node. False wherever `node` would give nil.
        mutating func skip(depth: Int) -> Bool {
            guard depth <= JSONNode.maximumDepth, let tag = tag() else { return false }
            switch tag {
            case .null, .no, .yes, .unreadable: return true
            case .int, .double: return take(8) != nil
            case .string: return skipText()
            case .list, .object:
                guard let count = count() else { return false }
                return (0..<count).allSatisfy { _ in (tag == .list || skipText()) && skip(depth: depth + 1) }
            }
        }

        mutating func tag() -> Tag? { number(UInt8.self).flatMap(Tag.init) }

        mutating func members(_ node: (inout Reader, String) -> JSONNode?) -> [(name: String, node: JSONNode)]? {
            items { reader in reader.text().flatMap { name in node(&reader, name).map { (name: name, node: $0) } } }
        }

        private mutating func skipText() -> Bool { count().flatMap { take($0) } != nil }

        private mutating func items<Item>(_ next: (inout Reader) -> Item?) -> [Item]? {
            guard let count = count() else { return nil }
            var items: [Item] = []
            items.reserveCapacity(count)
            for _ in 0..<count {
                guard let item = next(&self) else { return nil }
                items.append(item)
            }
            return items
        }

        private mutating func text() -> String? {
            count().flatMap { take($0) }.map { String(decoding: $0, as: UTF8.self) }
        }

        /// Everything counted takes at least a byte, so a larger count is damage and reserves no memory.
        mutating func count() -> Int? {
            number(UInt32.self).flatMap { $0 <= rest.count ? Int($0) : nil }
        }

        private mutating func number<Number: FixedWidthInteger & BitwiseCopyable>(_ type: Number.Type) -> Number? {
            take(MemoryLayout<Number>.size).map { Number(littleEndian: $0.loadUnaligned(as: type)) }
        }

        private mutating func take(_ count: Int) -> UnsafeRawBufferPointer? {
            guard count <= rest.count else { return nil }
            defer { rest = UnsafeRawBufferPointer(rebasing: rest[count...]) }
            return UnsafeRawBufferPointer(rebasing: rest[..<count])
        }
    }
}
