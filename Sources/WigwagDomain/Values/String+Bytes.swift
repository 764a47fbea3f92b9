extension String {
    /// Whether the UTF-8 bytes are equal. Swift's `==` treats a composed and a decomposed "é" as one; the format does not.
    @inline(__always)
    func isSame(as other: String) -> Bool {
        isName(other) && hasSameBytes(as: other)
    }

    private func hasSameBytes(as other: String) -> Bool {
        withBytes { own in other.withBytes { own.elementsEqual($0) } }
    }

    @inline(__always)
    func withBytes<Result>(_ body: (UnsafeBufferPointer<UInt8>) -> Result) -> Result {
        utf8.withContiguousStorageIfAvailable(body) ?? Array(utf8).withUnsafeBufferPointer(body)
    }
}

extension UInt8 {
    /// The value of an ASCII digit.
    var digit: Int? {
        (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) ? Int(self - UInt8(ascii: "0")) : nil
    }
}

extension Collection<UInt8> {
    /// Whether this is one or more ASCII digits.
    var isDigits: Bool { !isEmpty && allSatisfy { $0.digit != nil } }
}
