import Foundation
import WigwagDomain

/// A compiled document, and whatever in it could not be understood.
package struct DocumentReading: Sendable {
    package let envelope: JSONObject
    package let document: FlagDocument
    /// In step with the document's entries.
    package let written: [WrittenEntry]
    package let defects: [Defect]

    package init(_ data: Data) throws(DocumentRefusal) {
        try self.init(JSONObject(document: data))
    }

    package init(_ envelope: JSONObject) throws(DocumentRefusal) {
        var written: [WrittenEntry] = []
        var reader = DocumentReader()
        document = try reader.read(envelope, entries: envelope["flags"]?.list ?? []) { written.append($0) }
        (self.envelope, self.written, defects) = (envelope, written, reader.defects)
    }

    /// Why each entry was dropped, for a document that was refused because none was left.
    package static func droppedEntries(in envelope: JSONObject, after refusal: DocumentRefusal) -> [Defect] {
        var reader = DocumentReader()
        if refusal == .noUsableEntry { _ = try? reader.read(envelope, entries: envelope["flags"]?.list ?? []) { _ in } }
        return reader.defects
    }
}

/// Compiles a document, going on past each defect so that one broken flag never takes the others down.
struct DocumentReader {
    private(set) var keys: [String] = []
    private(set) var index = FingerprintIndex()
    /// By the entry's position: how many `flag` clauses can be followed from it, up to one past the limit.
    private(set) var prerequisiteSteps: [Int] = []
    /// Nil for a segment that is malformed.
    private(set) var segmentPositions: [String: Int?] = [:]
    private(set) var defects: [Defect] = []
    lazy var segmentNames: [String] = segmentPositions.keys.sorted()

    mutating func record(_ defect: Defect, of owner: Defect.Owner) {
        var defect = defect
        defect.owner = owner
        defects.append(defect)
    }

    /// `nodes` stand for the elements of `flags`, if that is a list. Each is let go once it is compiled and `keep` has
    /// seen it, so a large document need never be in memory as a tree.
    mutating func read(_ envelope: JSONObject, entries nodes: some Sequence<JSONNode>, keep: (WrittenEntry) -> Void)
        throws(DocumentRefusal) -> FlagDocument
    {
        if let schema = envelope["schema"], schema.scalar != 1 { throw .otherSchema }
        let segments = readSegments(envelope["segments"]?.object)
        index = FingerprintIndex(capacity: nodes.underestimatedCount)
        var entries: [Entry?] = []
        // These name other flags, so they wait until every key is known.
        var dependants: [(position: Int, entry: WrittenEntry)] = []
        var hasDropped = false
        func take(_ object: JSONObject?, key: String?, at step: JSONPath.Step) {
            guard let written = admit(object, key: key, at: step) else {
                hasDropped = true
                return
            }
            keep(written)
            let isDependant = !written.prerequisites.isEmpty
            if isDependant { dependants.append((entries.count, written)) }
            entries.append(isDependant ? nil : readEntry(written))
        }
        switch envelope["flags"] {
        case .list:
            for (position, node) in nodes.enumerated() {
                take(
                    node.object, key: node.object.flatMap { $0["flag"]?.string ?? $0["key"]?.string },
                    at: .index(position))
            }
        case .object(let object):
            for (key, node) in object.sortedMembers {
                take(JSONObject(members: [("value", node)]), key: key, at: .member(key))
            }
        default:
            throw .noFlags
        }
        // A list of something else altogether must not pass for "no flags" and clear every kill switch.
        if entries.isEmpty && hasDropped { throw .noUsableEntry }
        measurePrerequisites(of: dependants)
        for (position, written) in dependants { entries[position] = readEntry(written) }
        return FlagDocument(
            entries: entries.compactMap { $0 }, index: index, segments: segments,
            revision: envelope["revision"]?.scalar?.wholeNumber, timeToLive: envelope["ttl"]?.scalar?.number)
    }

    /// Nil if the entry is dropped.
    private mutating func admit(_ object: JSONObject?, key: String?, at step: JSONPath.Step) -> WrittenEntry? {
        var path: JSONPath { [.member("flags"), step] }
        guard let object, let key else {
            var defect = Defect(
                "the entry has no key, so it is dropped", fix: "write it like {\"flag\": \"my_flag\", \"value\": true}",
                at: path)
            defect.unknown = object?.names(outside: Vocabulary.entry).first.map {
                .init(name: $0, known: ["flag", "key"], isMember: true)
            }
            record(defect, of: .nobody)
            return nil
        }
        guard Entry.isValidKey(key) else {
            let defect = Defect(
                "the key is empty or not printable ASCII, so the entry is dropped",
                fix: "use ASCII letters, digits and `_`", at: path)
            record(defect, of: .flag(key, isKilled: false))
            return nil
        }
        guard index.append(Fingerprint(key)) else {
            let defect = Defect(
                "the key is repeated, and only its first entry counts", fix: "merge the entries, or rename one",
                at: path)
            record(defect, of: .flag(key, isKilled: false))
            return nil
        }
        keys.append(key)
        return WrittenEntry(key: key, object: object, step: step)
    }

    /// Each round lengthens every path by a step, so a loop reaches the limit without being looked for.
    private mutating func measurePrerequisites(of dependants: [(position: Int, entry: WrittenEntry)]) {
        var links: [(from: Int, to: Int)] = []
        for (position, entry) in dependants {
            for key in entry.prerequisites {
                if let target = index.position(of: Fingerprint(key)) { links.append((position, target)) }
            }
        }
        let tooMany = DocumentLimits.prerequisiteSteps + 1
        var steps = Array(repeating: 0, count: keys.count)
        for _ in 0..<tooMany {
            for link in links { steps[link.from] = max(steps[link.from], min(steps[link.to] + 1, tooMany)) }
        }
        prerequisiteSteps = steps
    }

    private mutating func readSegments(_ object: JSONObject?) -> [Segment] {
        var segments: [Segment] = []
        for (name, node) in object?.sortedMembers ?? [] {
            if case .null = node { continue }
            var found: [Defect] = []
            let segment = readSegment(named: name, node, defects: &found)
            for defect in found { record(defect.inside(.member("segments"), .member(name)), of: .segment(name)) }
            segmentPositions[name] = .some(found.isEmpty ? segments.count : nil)
            segments.append(segment)
        }
        return segments
    }

    private mutating func readSegment(named name: String, _ node: JSONNode, defects: inout [Defect]) -> Segment {
        let fix = "write a segment like [{\"when\": [{\"attribute\": \"plan\", \"in\": [\"pro\"]}]}]"
        guard let nodes = node.list else {
            defects.append(Defect("the segment is \(node.kindName), where a list is needed", fix: fix))
            return Segment(items: [])
        }
        var items: [[Clause]] = []
        for (position, node) in nodes.enumerated() where defects.count < DocumentLimits.defectsInAList {
            var found: [Defect] = []
            do throws(Defect) {
                try node.object?.allow(only: Vocabulary.segmentItem)
                guard let when = try node.object?.list("when") else { throw Defect("the item has no `when`", fix: fix) }
                items.append(readClauses(when, salt: name, isInSegment: true, defects: &found))
            } catch {
                found.append(error)
            }
            defects += found.map { $0.inside(.index(position)) }
        }
        return Segment(items: items)
    }
}
