import Foundation
import WigwagDomain

@testable import WigwagAuthoring
@testable import WigwagData
@testable import WigwagFirebase

/// Everything that Wigwag parses itself. Each must survive any bytes, and keep its promises about what it accepts.
enum FuzzTarget: String, CaseIterable {
    case document, version, events, expression, signature, record

    struct Broken: Error {
        let promise: String
    }

    private static let now = Date(timeIntervalSince1970: 1_800_000_000)
    private static let contexts = [
        FlagContext(),
        FlagContext(userID: "u1", attributes: ["region": "MX", "appVersion": "2.3.0", "language": "es-MX", "a": "1"]),
        FlagContext(userID: "42", attributes: ["a": [1, 2.5, "x", true] as FlagValue, "cohorts": ["beta"]]),
    ]

    func run(_ data: Data) throws {
        switch self {
        case .document: try Self.document(data)
        case .version: try Self.version(data)
        case .events: try Self.events(data)
        case .expression: try Self.expression(data)
        case .signature: try Self.signature(data)
        case .record: Self.record(data)
        }
    }

    private static func require(_ isKept: Bool, _ promise: String) throws {
        if !isKept { throw Broken(promise: promise) }
    }

    private static func answers(_ document: FlagDocument) -> [FlagValue] {
        contexts.map { document.report(of: document.entries.indices, for: $0, at: now, explains: true) }
    }

    private static func document(_ data: Data) throws {
        let validation = Validation(data, at: now)
        guard let reading = try? DocumentReading(data) else {
            return try require(validation.errorCount > 0 || data.unsigned != data, "what a reader refuses has an error")
        }
        let cached = try CompiledDocument(parsed: Outline(document: data))
        try require(answers(cached.document) == answers(reading.document), "the cache gives the same answers")

        guard let key = reading.written.first?.key, var editable = try? EditableDocument(data) else { return }
        let rewritten = try DocumentReading(Data(DocumentLayout.text(of: editable.tree).utf8))
        for (before, after) in zip(answers(reading.document), answers(rewritten.document)) {
            try require(
                reading.written.allSatisfy { before[$0.key]?["value"] == after[$0.key]?["value"] },
                "writing a document out changes no value")
        }
        try editable.kill(key)
        let killed = try editable.finished(at: now).map { try DocumentReading($0) } ?? reading
        try require(answers(killed.document).allSatisfy { $0[key]?["reason"] == "killed" }, "any flag can be killed")
        _ = DocumentDiff(from: reading, to: killed)
    }

    /// Each line is a version, and a time.
    private static func version(_ data: Data) throws {
        let lines = data.split(separator: 0x0a).prefix(4).map { String(decoding: $0, as: UTF8.self) }
        let versions = lines.compactMap(Version.init)
        for left in versions {
            for right in versions {
                try require([left < right, left == right, left > right].count { $0 } == 1, "versions are ordered")
                try require(
                    versions.allSatisfy { !(left <= right && right <= $0) || left <= $0 }, "the order is transitive")
            }
        }
        for time in lines.compactMap(Timestamp.parse) { _ = Timestamp.text(time) }
    }

    /// The first byte says where the stream is cut.
    private static func events(_ data: Data) throws {
        let pieces = [data.prefix(Int(data.first ?? 0)), data.dropFirst(Int(data.first ?? 0))]
        var (whole, cut) = ((ServerEvents(), RealtimeMessages()), (ServerEvents(), RealtimeMessages()))
        try require(whole.0.take(data) == pieces.flatMap { cut.0.take($0) }, "a cut changes no event")
        try require(whole.1.take(data) == pieces.flatMap { cut.1.take($0) }, "a cut changes no message")
    }

    private static func expression(_ data: Data) throws {
        guard let condition = try? TranslatedCondition(String(decoding: data, as: UTF8.self)) else { return }
        let items = condition.items.map { ["when": .array($0.map(FlagValue.object))] as FlagValue }
        let document: FlagValue = ["segments": ["s": .array(items)], "flags": []]
        try require(try DocumentReading(Data(document.description.utf8)).defects.isEmpty, "a translation can be read")
    }

    private static func signature(_ data: Data) throws {
        let refusing = DocumentTrust(environment: nil) { _, _ in false }
        try require((try? refusing.open(data)) == nil, "nothing passes without a good signature")
        _ = try? DocumentTrust(environment: nil) { _, _ in true }.open(data)
        let text = SignedDocument.text(of: data, signedAt: now) { _ in data.prefix(64) }
        let signed = SignedDocument(Data(text.utf8))
        try require(signed?.payload == data && signed?.signature == data.prefix(64), "an envelope gives back its parts")
    }

    /// A fuzzer can't get past the checksum, so the outline is also tried by itself.
    private static func record(_ data: Data) {
        _ = try? DocumentRecord(decoding: data, source: "f81da27cf286a4307253035d1551bcd3")
        if let compiled = try? CompiledDocument(Outline(bytes: data)) { _ = answers(compiled.document) }
        _ = try? OverridesRecord(decoding: data)
        _ = try? InstallRecord(decoding: data)
        _ = try? Installation(decoding: data)
        _ = try? ReleaseManifest(data)
        _ = try? Replay(data)
    }
}

private let chosen = ProcessInfo.processInfo.environment["FUZZ_TARGET"].flatMap(FuzzTarget.init)

/// What libFuzzer calls, under `make fuzz`.
@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ bytes: UnsafeRawPointer, _ count: Int) -> Int32 {
    guard let chosen else { fatalError("Set FUZZ_TARGET to one of \(FuzzTarget.allCases).") }
    do {
        try chosen.run(Data(bytes: bytes, count: count))
    } catch {
        fatalError("\(error)")
    }
    return 0
}
