import Foundation
import WigwagDomain

/// A line of JSON, the document's bytes as they were downloaded, and its outline. Being one record, a validator can
/// never outlive its document and earn a 304 for values that are gone.
struct DocumentRecord: Sendable {
    private struct Header: Record {
        static let currentFormat = 1

        var format = currentFormat
        let source: String
        let validator: String?
        let audience: Audience?
        /// Seconds since 2001, which is how a `Date` is kept: any other epoch would round it.
        let fetchedAt: Double
        /// Of the document.
        let length: Int
        /// Of the document and the outline together.
        let checksum: String
    }

    /// In a record that was read, this and the outline are slices of it, and their indices don't start at 0.
    let body: Data
    var outline: Outline
    var validator: String?
    var fetchedAt: Date
    /// Nil unless the source evaluated the document itself.
    var audience: Audience?

    /// A digest of the source's cache ID, which may hold a token and so is not stored.
    static func source(for cacheID: String) -> String { Fingerprint(cacheID).hexadecimal }

    static func name(source: String) -> String { "document-\(source)" }

    func encoded(source: String) throws -> Data {
        func header(checksum: String) throws -> Data {
            try Header(
                source: source, validator: validator, audience: audience,
                fetchedAt: fetchedAt.timeIntervalSinceReferenceDate, length: body.count, checksum: checksum
            ).encoded() + [UInt8(ascii: "\n")]
        }
        // It can be tens of megabytes, so it is written in place. Every checksum is as long as any other.
        let start = try header(checksum: Self.checksum(Data())).count
        var record = Data(count: start + body.count + outline.bytes.count)
        record.replaceSubrange(start..<start + body.count, with: body)
        record.replaceSubrange((start + body.count)..., with: outline.bytes)
        let line = try header(checksum: Self.checksum(record[start...]))
        record.replaceSubrange(..<start, with: line)
        return record
    }

    private static func checksum(_ content: Data) -> String {
        content.withUnsafeBytes { Fingerprint($0).hexadecimal }
    }
}

extension DocumentRecord {
    init(decoding data: Data, source: String) throws(RecordFault) {
        guard let lineEnd = data.firstIndex(of: UInt8(ascii: "\n")) else { throw .damaged }
        let header = try Header(decoding: data[..<lineEnd])
        let content = data[lineEnd...].dropFirst()
        guard header.source == source, header.length >= 0, header.checksum == Self.checksum(content) else {
            throw .damaged
        }
        self.init(
            body: content.prefix(header.length), outline: Outline(bytes: content.dropFirst(header.length)),
            validator: header.validator, fetchedAt: Date(timeIntervalSinceReferenceDate: header.fetchedAt),
            audience: header.audience
        )
    }
}
