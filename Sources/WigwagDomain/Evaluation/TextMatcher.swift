/// The `in`, `contains`, `startsWith` and `endsWith` tests, on UTF-8 bytes.
package final class TextMatcher: Sendable {
    package enum Operation: String, Sendable, CaseIterable {
        case `in`, contains, startsWith, endsWith
    }

    private static let longestUnindexed = 8

    let operation: Operation
    /// The operand, already folded if case is ignored.
    let items: [String]
    /// For `in`, the positions of `items`, so that a list of any length costs one lookup. A short one is quicker
    /// to go through.
    private let index: FingerprintIndex?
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
        var index =
            operation == .in && items.count > Self.longestUnindexed ? FingerprintIndex(capacity: items.count) : nil
        self.items = index == nil ? items : items.filter { index?.append(Fingerprint($0)) == true }
        self.index = index
        initials = items.reduce(0) { $0 | Self.initial(of: $1) }
    }

    func matches(_ text: String) -> Bool {
        switch operation {
        case .in: initials & Self.initial(of: text) != 0 && isListed(ignoresCase ? Self.folded(text) : text)
        case .contains: items.contains { $0.isEmpty || text.utf8.firstRange(of: $0.utf8) != nil }
        case .startsWith: items.contains { text.utf8.starts(with: $0.utf8) }
        case .endsWith: items.contains { text.utf8.reversed().starts(with: $0.utf8.reversed()) }
        }
    }

    private func isListed(_ text: String) -> Bool {
        if has(text) { return true }
        guard matchesRegionalForms else { return false }
        let bytes = text.utf8
        return bytes.indices.contains {
            bytes[$0] == UInt8(ascii: "-") && has(String(decoding: bytes[..<$0], as: UTF8.self))
        }
    }

    @inline(__always)
    private func has(_ text: String) -> Bool {
        guard let index else { return items.contains { $0.isSame(as: text) } }
        // The text can come from a user, who could craft a fingerprint, so the bytes decide.
        return index.position(of: Fingerprint(text)).map { items[$0].isSame(as: text) } ?? false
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
