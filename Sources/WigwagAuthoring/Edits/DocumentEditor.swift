import Foundation
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Why an edit was not made.
package struct EditRefusal: Error {
    package let problems: [Problem]
    /// Whether the edit names a flag or a segment that isn't there.
    private(set) var isNotFound = false

    package init(_ problems: [Problem]) {
        self.problems = problems
    }

    init(_ message: String, fix: String, isNotFound: Bool = false) {
        self.isNotFound = isNotFound
        problems = [Problem(.error, message, fix: fix)]
    }

    static func stopped(_ key: String) -> EditRefusal {
        EditRefusal(
            "a guard has stopped `\(key)`", fix: "mend the cause, and start again with `wigwag rollout --guard`")
    }

    static func noSegment(_ name: String) -> EditRefusal {
        EditRefusal("there is no segment `\(name)`", fix: "check its name", isNotFound: true)
    }
}

/// Makes edits to a document. Whatever an edit doesn't touch stays as it was written, broken or not.
package struct DocumentEditor {
    package let original: Document
    /// What the author should know about the edits so far.
    package var notes: [String] = []
    /// The warnings that come from the edits themselves, and not from the document that they give.
    package internal(set) var warnings: [Problem] = []
    /// The guarded rollouts and experiments that those edits have ended.
    var ended: [StudyRecord] = []
    /// The document with those edits.
    var json: JSON
    /// Whether the original is known to be in the standard layout, as a server's documents are.
    private let isLaidOut: Bool
    private var hasKilled = false
    /// Whether every edit so far is a kill or a guard's stop, which no slow check may delay.
    private var hasOnlyKilled = true

    /// Revision 1, with no flags.
    package static func blank(environment: String? = nil) -> Data {
        var json = JSON(["schema": 1, "revision": 1, "flags": []])
        json["environment"] = environment.map(JSON.text)
        return DocumentLayout.data(of: json)
    }

    init(_ original: Document, isLaidOut: Bool) {
        (self.original, json, self.isLaidOut) = (original, original.json, isLaidOut)
    }

    package init(_ data: Data) throws(EditRefusal) {
        guard JWS(data) == nil else {
            throw EditRefusal("the document is signed", fix: "edit the unsigned one, and sign it again")
        }
        self.init(try Document(explaining: data), isLaidOut: false)
        if !data.isUTF8JSON { notes.append("The document was in UTF-16 or UTF-32. An edit writes it in UTF-8.") }
    }

    /// `sources` has the document that a promotion copies from and perhaps that environment's latest, or those from before and after the revision to undo.
    package mutating func apply(_ edit: Edit, at now: Date, sources: [Document] = []) throws(EditRefusal) {
        try make(edit, at: now, sources: sources)
        switch edit {
        case .kill, .stop:
            hasKilled = true
            return
        case .advance(let key): try settleStudies(moved: key, at: now)
        case .pause(let key), .resume(let key):
            if original.study(of: key)?.guardPlan == nil { try settleStudies(at: now) }
        case .startExperiment(let key, _): try settleStudies(intending: key, at: now)
        case .rollout(let key, let rollout):
            try settleStudies(intending: rollout.guardPlan == nil ? nil : key, at: now)
        default: try settleStudies(at: now)
        }
        hasOnlyKilled = false
        noteLookups()
    }

    private mutating func make(_ edit: Edit, at now: Date, sources: [Document]) throws(EditRefusal) {
        switch edit {
        case .set(let key, let value, let details, let declarations):
            try set(key, to: value, members: details.mapValues(JSON.text).merging(declarations) { $1 })
        case .kill(let key): try update(key) { $0["killed"] = .true }
        case .revive(let key):
            guard try original.require(key).json["killed"].map({ $0.bool != false }) == true else { return }
            try update(key) { $0["killed"] = nil }
        case .remove(let key): try remove(key)
        case .rollout(let key, let rollout): try roll(key, rollout, at: now)
        case .pause(let key) where original.study(of: key)?.guardPlan != nil:
            try setGuard(of: key, isPaused: true, at: now)
        case .resume(let key) where original.study(of: key)?.guardPlan != nil:
            try setGuard(of: key, isPaused: false, at: now)
        case .advance(let key): try advance(key, at: now)
        case .stop(let key, let id): try stop(key, study: id, at: now)
        case .startExperiment(let key, let start): try startExperiment(key, start, at: now)
        case .shipExperiment(let key, let arm): try endExperiment(key, shipping: arm, at: now)
        case .stopExperiment(let key): try endExperiment(key, shipping: nil, at: now)
        case .pause(let key): try pause(key, at: now)
        case .resume(let key): try resume(key, at: now)
        case .entry(let key, let entry): try put(entry, for: key)
        case .segment(let name, let items, let makesPrivate):
            try put(segment: items, named: name)
            if makesPrivate { try set(.segment(name), isPrivate: true) }
        case .privacy(let subject, let isPrivate): try set(subject, isPrivate: isPrivate)
        case .parts(let parts): try put(parts)
        case .removeSegment(let name): try put(segment: nil, named: name)
        case .replace(let data): try replace(with: data)
        case .segmentList(let name, let change): try apply(change, toSegment: name)
        case .promote(let keys, let environment, _):
            guard let source = sources.first else {
                throw EditRefusal("there is no document for `\(environment)`", fix: "promote on a server")
            }
            for key in keys.distinct() { try promote(key, from: source, latest: sources.last ?? source) }
        case .undo(let key, let revision):
            guard sources.count == 2 else { throw EditRefusal("a file has no history", fix: "undo on a server") }
            try undo(key, revision: revision, before: sources[0], after: sources[1])
        }
    }

    /// The edited document under the next revision, with the warnings that the edits have added, or nil if nothing has
    /// changed. It is refused if it has an error that the original didn't.
    ///
    /// If a kill would take the document past `sizeLimit`, its layout is given up to make room. Later edits go
    /// without the layout too, until it fits again.
    ///
    /// If `enforcesReleases` is false, what the edits would break in those releases is only warned of.
    package func finished(
        at now: Date, checking releases: [ReleaseManifest] = [], enforcesReleases: Bool = true,
        sizeLimit: Int = DocumentLimits.bytes
    ) throws(EditRefusal) -> (document: Document, warnings: [Problem])? {
        let (revision, hasOverflowed) = (original.flags.revision ?? 0).addingReportingOverflow(1)
        func laidOut(_ json: JSON) -> Data {
            var json = json
            json["revision"] = JSON(.int(hasOverflowed ? 1 : revision))
            return DocumentLayout.data(of: json, copyingFrom: isLaidOut ? original.json : nil)
        }
        let data = laidOut(json)
        // Compare against the original converted to the edited document's layout and shape.
        var before = original
        if json["flags"]?.kind == .list && original.json["flags"]?.kind == .object {
            var reshaped = original.json
            reshaped["flags"] = .list(reshaped.entries)
            before = (try? Document(laidOut(reshaped))) ?? original
        } else if !isLaidOut || (0...1).contains(data.count - original.data.count) {
            // A new revision number adds at most one byte. A document in the standard layout whose size changes by any
            // other amount has certainly changed, so it skips this comparison.
            let unchanged = laidOut(original.json)
            guard data != unchanged else { return nil }
            if !isLaidOut { before = (try? Document(unchanged)) ?? original }
        }

        let dropsLayout = data.count > sizeLimit && (hasKilled || DocumentLayout.isOneLine(original.data))
        let document = try Document(explaining: dropsLayout ? DocumentLayout.withoutWhitespace(data) : data)
        let changed = ChangeScope(from: before, to: document)
        let scope = hasOnlyKilled ? changed : changed.withDependants(in: document)
        func added(checking releases: [ReleaseManifest]) -> [Problem] {
            func problems(in document: Document) -> [Problem] {
                Validation(
                    document, only: scope, at: now, releases: releases, previous: before, isThorough: !hasOnlyKilled
                ).problems
            }
            guard case let found = problems(in: document), !found.isEmpty else { return [] }
            // Drop the line and column numbers, because they refer to text that the author hasn't seen.
            return found.excluding(problems(in: before)).map {
                Problem($0.severity, $0.message, fix: $0.fix, at: $0.path, flag: $0.flag)
            }
        }
        let problems = added(checking: releases)
        let errors = problems.errors.isEmpty || enforcesReleases ? problems.errors : added(checking: []).errors
        guard errors.isEmpty else { throw EditRefusal(errors) }
        return (document, warnings + problems.map(\.asWarning))
    }

    private mutating func set(_ key: String, to value: JSON, members: [String: JSON]) throws(EditRefusal) {
        try admit(key)
        if members.isEmpty, let flags = json["flags"], flags.kind == .object {
            var values = flags.members
            if let index = values.firstIndex(where: { $0.name == key }) {
                values[index].value = value.replacing(values[index].value)
            } else {
                values.append(.init(key, value))
            }
            json["flags"] = .object(values)
            return
        }
        if original.entry(for: key) == nil { json["flags"] = .list(json.entries + [JSON(["flag": .string(key)])]) }
        var isGated = false
        let entry = try update(key) { (entry) throws(EditRefusal) in
            isGated = try DefaultRule.serve(value, in: &entry)
            if !isGated { entry[entry["enabled"] == nil ? "value" : "enabled"] = value.replacing(entry["value"]) }
            for (name, member) in members { entry[name] = member.kind == .null ? nil : member }
        }
        let isNarrowed = entry["enabled"]?.bool == true && Vocabulary.shorthand.contains { entry[$0] != nil }
        if isGated {
            notes.append(
                "`\(key)` has prerequisites, so its `\(DefaultRule.name)` serves this to the users who meet them.")
        }
        let hasRules = isGated ? DefaultRule.positions(in: entry).first != 0 : entry["rules"] != nil
        if hasRules || isNarrowed {
            notes.append("`\(key)` keeps its rules, which decide first. `wigwag rollout` changes a percentage.")
        }
        noteIfKilled(key, entry)
    }

    mutating func remove(_ key: String) throws(EditRefusal) {
        try original.require(key)
        if let dependant = original.entries.first(where: { $0.key != key && $0.prerequisites.contains(key) }) {
            throw EditRefusal(
                "`\(dependant.key)` depends on `\(key)`", fix: "change or remove `\(dependant.key)` first")
        }
        guard let flags = json["flags"] else { return }
        json["flags"] =
            flags.kind == .object
            ? .object(flags.members.filter { $0.name != key }) : .list(flags.elements.filter { $0.entryKey != key })
    }

    /// Changes the effective entry for a key, and returns it. If `flags` is an object, it is converted to a list.
    @discardableResult
    mutating func update(_ key: String, _ change: (inout JSON) throws(EditRefusal) -> Void) throws(EditRefusal) -> JSON
    {
        var entries = json.entries
        guard let index = entries.firstIndex(where: { $0.entryKey == key }) else { throw original.unknown(key) }
        try change(&entries[index])
        json["flags"] = .list(entries)
        return entries[index]
    }

    /// Checks the key of a flag that may be new.
    mutating func admit(_ key: String) throws(EditRefusal) {
        guard Entry.isValidKey(key) else {
            throw EditRefusal("the key is empty or not printable ASCII", fix: "use ASCII letters, digits and `_`")
        }
        if original.entry(for: key) == nil, let similar = Spelling.nearMiss(of: key, among: original.flags.keys) {
            notes.append("`\(key)` is a new flag. There is also `\(similar)`.")
        }
    }

    mutating func noteIfKilled(_ key: String, _ entry: JSON) {
        if entry["killed"]?.bool == true {
            notes.append("`\(key)` is killed, so this takes effect only after `wigwag revive`.")
        }
    }
}

extension Document {
    @discardableResult
    func require(_ key: String) throws(EditRefusal) -> WrittenEntry {
        guard let entry = entry(for: key) else { throw unknown(key) }
        return entry
    }

    fileprivate func unknown(_ key: String) -> EditRefusal {
        let fix = Spelling.nearMiss(of: key, among: flags.keys).map { "did you mean `\($0)`?" }
        return EditRefusal("there is no flag `\(key)`", fix: fix ?? "`wigwag list` shows the keys", isNotFound: true)
    }
}

extension JSON {
    /// All of a document's entries, in the list shape whichever shape it has.
    package var entries: [JSON] {
        guard let flags = self["flags"] else { return [] }
        return flags.elements
            + flags.members.map { .object([.init("flag", .text($0.name)), .init("value", $0.value)]) }
    }

    /// A whole number that replaces a fraction is written `1.0`, so that the generated flag stays a `Double`.
    func replacing(_ old: JSON?) -> JSON {
        guard old?.hasDecimalPoint == true, kind == .number, Int(line) != nil else { return self }
        return (try? JSON(Data((line + ".0").utf8))) ?? self
    }
}
