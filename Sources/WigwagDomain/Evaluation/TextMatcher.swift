/// The `in`, `contains`, `startsWith` and `endsWith` tests, on UTF-8 bytes.
package final class TextMatcher: Sendable {
    package enum Operation: String, Sendable, CaseIterable {
        case `in`, contains, startsWith, endsWith
    }

    let operation: Operation
    /// Already folded if case is ignored.
    private let operand: TextSet
    /// A bit for each item's first byte, which turns most other texts away before they are folded or looked up.
    private let initials: UInt64
    private let ignoresCase: Bool
    private let matchesRegionalForms: Bool

    package init(_ operation: Operation, attribute: String, items: [String]) {
        self.operation = operation
        let matchesRegionalForms = operation == .in && attribute == AttributeName.language
        ignoresCase =
            matchesRegionalForms
            || operation == .in && (attribute == AttributeName.region || attribute == AttributeName.platform)
        self.matchesRegionalForms = matchesRegionalForms
        let items = ignoresCase ? items.map(Self.folded) : items
        operand = TextSet(items, isSearched: operation == .in)
        initials = items.reduce(0) { $0 | Self.initial(of: $1) }
    }

    var items: [String] { operand.items }

    func matches(_ text: String) -> Bool {
        switch operation {
        case .in: initials & Self.initial(of: text) != 0 && isListed(ignoresCase ? Self.folded(text) : text)
        case .contains: items.contains { $0.isEmpty || text.utf8.firstRange(of: $0.utf8) != nil }
        case .startsWith: items.contains { text.utf8.starts(with: $0.utf8) }
        case .endsWith: items.contains { text.utf8.reversed().starts(with: $0.utf8.reversed()) }
        }
    }

    private func isListed(_ text: String) -> Bool {
        if operand.contains(text) { return true }
        guard matchesRegionalForms else { return false }
        let bytes = text.utf8
        return bytes.indices.contains {
            bytes[$0] == UInt8(ascii: "-") && operand.contains(String(decoding: bytes[..<$0], as: UTF8.self))
        }
    }

    private static func initial(of text: String) -> UInt64 { 1 &<< folded(text.utf8.first ?? 0) }

    private static func folded(_ text: String) -> String {
        text.withBytes { bytes in
            String(unsafeUninitializedCapacity: bytes.count) { result in
                for (index, byte) in bytes.enumerated() { result[index] = folded(byte) }
                return bytes.count
            }
        }
    }

    /// ASCII letters in lower case, and `_` as `-`.
    private static func folded(_ byte: UInt8) -> UInt8 {
        switch byte {
        case UInt8(ascii: "A")...UInt8(ascii: "Z"): byte | 0x20
        case UInt8(ascii: "_"): UInt8(ascii: "-")
        default: byte
        }
    }
}
