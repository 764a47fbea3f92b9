import Foundation
import WigwagData
import WigwagDomain

/// Why an edit was not made.
package struct EditRefusal: Error {
    package let problems: [Problem]
    /// Whether the edit names a flag or a segment that isn't there.
    private(set) var isNotFound = false

    init(_ problems: [Problem]) {
        self.problems = problems
    }

    init(_ message: String, fix: String, isNotFound: Bool = false) {
        self.isNotFound = isNotFound
        problems = [Problem(.error, message, fix: fix)]
    }
}

/// A document being edited. Whatever an edit doesn't touch stays as it was written, broken or not.
package struct EditableDocument {
    package static let blank = DocumentLayout.text(of: JSONTree(["schema": 1, "revision": 1, "flags": []]))

    /// What the author should know about the edits so far.
    package internal(set) var notes: [String] = []
    package let original: DocumentReading

    var tree: JSONTree
    private let originalData: Data
    private let originalTree: JSONTree

    package init(_ data: Data) throws(EditRefusal) {
        guard SignedDocument(data) == nil else {
            throw EditRefusal("the document is signed", fix: "edit the unsigned one, and sign it again")
        }
        do {
            original = try DocumentReading(data)
        } catch {
            throw EditRefusal([Problem(error, of: data)])
        }
        guard let text = SourceText(data), String(bytes: text.bytes, encoding: .utf8) != nil else {
            throw EditRefusal("the document is not in UTF-8", fix: "save it as UTF-8")
        }
        tree = JSONTree(text)
        originalTree = tree
        originalData = data
    }

    package var originalErrors: [Problem] { Validation(originalData, at: .distantPast).problems.errors }

    /// The edited document under the next revision, or nil if nothing has changed.
    /// It is refused if it has an error that the original didn't.
    package func finished(at now: Date, checking releases: [ReleaseManifest] = []) throws(EditRefusal) -> Data? {
        try checked(at: now, against: releases)?.data
    }

    /// The same, with the warnings that the edits have added.
    func checked(at now: Date, against releases: [ReleaseManifest]) throws(EditRefusal) -> (
        data: Data, warnings: [Problem]
    )? {
        guard DocumentLayout.text(of: tree) != DocumentLayout.text(of: originalTree) else { return nil }
        var tree = tree
        let (revision, hasOverflowed) = (original.document.revision ?? 0).addingReportingOverflow(1)
        tree["revision"] = JSONTree(.int(hasOverflowed ? 1 : revision))
        let data = Data(DocumentLayout.text(of: tree).utf8)

        let found = Validation(data, at: now, releases: releases, previous: original).problems
        guard !found.isEmpty else { return (data, []) }
        let known =
            problemsBeforeEditing(at: now)
            + ReleaseChecks(releases: releases, reading: original, previous: original, now: now).problems
        // Their positions are in a text that the author hasn't seen.
        let added = found.excluding(known).map {
            Problem($0.severity, $0.message, fix: $0.fix, at: $0.path, flag: $0.flag)
        }
        guard added.errors.isEmpty else { throw EditRefusal(added.errors) }
        return (data, added)
    }

    /// The original's problems as they read in the shape that the document has now.
    private func problemsBeforeEditing(at now: Date) -> [Problem] {
        var before = originalTree
        if tree["flags"]?.elements != nil { before["flags"] = .list(originalTree.entries) }
        return Validation(Data(DocumentLayout.text(of: before).utf8), at: now).problems
    }

    // MARK: - Edits

    /// Sets the value that is served when no rule matches, creating the flag if it is new.
    /// `details` are members such as `description`.
    package mutating func set(_ key: String, to value: JSONTree, details: [String: String] = [:]) throws(EditRefusal) {
        try admit(key)
        if details.isEmpty, var values = tree["flags"]?.members {
            if let index = values.firstIndex(where: { $0.name == key }) {
                values[index].tree = value.replacing(values[index].tree)
            } else {
                values.append(.init(name: key, tree: value))
            }
            tree["flags"] = .object(values)
            return
        }
        if !has(key) { tree["flags"] = .list(tree.entries + [JSONTree(["flag": .string(key)])]) }
        let entry = try update(key) { entry in
            entry[entry["enabled"] == nil ? "value" : "enabled"] = value.replacing(entry["value"])
            for (name, text) in details { entry[name] = JSONTree(.string(text)) }
        }
        let isNarrowed = entry["enabled"]?.value == true && Vocabulary.shorthand.contains { entry[$0] != nil }
        if entry["rules"] != nil || isNarrowed {
            notes.append("`\(key)` keeps its rules, which decide first. `wigwag rollout` changes a percentage.")
        }
        noteIfKilled(key, entry)
    }

    package mutating func kill(_ key: String) throws(EditRefusal) {
        try update(key) { $0["killed"] = JSONTree(true) }
    }

    package mutating func revive(_ key: String) throws(EditRefusal) {
        try require(key)
        guard
            original.written.contains(where: { $0.key == key && $0.object["killed"].map { $0.bool != false } == true })
        else { return }
        try update(key) { $0["killed"] = nil }
    }

    package mutating func remove(_ key: String) throws(EditRefusal) {
        try require(key)
        if let dependant = original.written.first(where: { $0.key != key && $0.prerequisites.contains(key) }) {
            throw EditRefusal(
                "`\(dependant.key)` depends on `\(key)`", fix: "change or remove `\(dependant.key)` first")
        }
        if let values = tree["flags"]?.members {
            tree["flags"] = .object(values.filter { $0.name != key })
        } else {
            tree["flags"] = .list(tree.entries.filter { $0.key != key })
        }
    }

    // MARK: -

    /// Changes the entry that counts for a key, and returns it. A document in the object shape becomes a list.
    @discardableResult
    mutating func update(_ key: String, _ change: (inout JSONTree) throws(EditRefusal) -> Void) throws(EditRefusal)
        -> JSONTree
    {
        var entries = tree.entries
        guard let index = entries.firstIndex(where: { $0.key == key }) else { throw unknown(key) }
        try change(&entries[index])
        tree["flags"] = .list(entries)
        return entries[index]
    }

    /// Checks the key of a flag that may be new.
    mutating func admit(_ key: String) throws(EditRefusal) {
        guard Entry.isValidKey(key) else {
            throw EditRefusal("the key is empty or not printable ASCII", fix: "use ASCII letters, digits and `_`")
        }
        if !has(key), let similar = Spelling.nearMiss(of: key, among: keys) {
            notes.append("`\(key)` is a new flag. There is also `\(similar)`.")
        }
    }

    mutating func noteIfKilled(_ key: String, _ entry: JSONTree) {
        if entry["killed"]?.value == true {
            notes.append("`\(key)` is killed, so this takes effect only after `wigwag revive`.")
        }
    }

    private var keys: [String] { original.written.map(\.key) }

    func has(_ key: String) -> Bool { original.document.position(ofKey: key) != nil }

    func require(_ key: String) throws(EditRefusal) {
        guard has(key) else { throw unknown(key) }
    }

    private func unknown(_ key: String) -> EditRefusal {
        EditRefusal(
            "there is no flag `\(key)`",
            fix: Spelling.nearMiss(of: key, among: keys).map { "did you mean `\($0)`?" }
                ?? "`wigwag list` shows the keys", isNotFound: true)
    }
}

extension JSONTree {
    /// A whole number that replaces a fraction is written `1.0`, so that the generated flag stays a `Double`.
    fileprivate func replacing(_ old: JSONTree?) -> JSONTree {
        guard old?.hasDecimalPoint == true, case .raw(let text) = self, Int(text) != nil else { return self }
        return .raw(text + ".0")
    }
}
