import Foundation
import WigwagData
import WigwagDomain

/// The edits that replace a whole entry, segment or document.
extension EditableDocument {
    /// Takes all of another document but its revision and environment. Its errors are placed in its own text.
    mutating func replace(with data: Data) throws(EditRefusal) {
        let other = try EditableDocument(data)
        if case let errors = other.originalErrors, !errors.isEmpty, case let added = errors.excluding(originalErrors),
            !added.isEmpty
        {
            throw EditRefusal(added)
        }
        let (theirs, ours) = (other.original.envelope["environment"]?.string, original.envelope["environment"]?.string)
        if let theirs, let ours, theirs != ours {
            notes.append("The document was for `\(theirs)`, and is now for `\(ours)`.")
        }
        var replacement = other.tree
        for name in ["revision", "environment"] { replacement[name] = tree[name] }
        tree = replacement
    }

    /// Replaces a flag's entry in its place, or adds it.
    mutating func put(_ entry: JSONTree, for key: String) throws(EditRefusal) {
        try admit(key)
        var entry = entry
        if entry.key == nil { entry["flag"] = JSONTree(.string(key)) }
        guard entry.key == key else {
            throw EditRefusal("the entry is not an object for the flag `\(key)`", fix: "send one entry, with that key")
        }
        guard has(key) else {
            tree["flags"] = .list(tree.entries + [entry])
            return
        }
        // Writing an entry as it is must not turn the object shape into a list.
        guard self.entry(for: key)?.isWrittenLike(entry) != true else { return }
        try update(key) { $0 = entry }
    }

    /// Nil removes the segment.
    mutating func put(segment items: JSONTree?, named name: String) throws(EditRefusal) {
        var segments = tree["segments"]?.members ?? []
        switch (segments.firstIndex { $0.name == name }, items) {
        case (let index?, let items?): segments[index].tree = items
        case (nil, let items?): segments.append(.init(name: name, tree: items))
        case (_?, nil):
            if let user = tree.entries.first(where: { $0.segmentNames.contains(name) })?.key {
                throw EditRefusal("`\(user)` uses the segment `\(name)`", fix: "change `\(user)` first")
            }
            segments.removeAll { $0.name == name }
        case (nil, nil): throw EditRefusal("there is no segment `\(name)`", fix: "check its name", isNotFound: true)
        }
        tree["segments"] = segments.isEmpty ? nil : .object(segments)
    }

    /// Copies a flag from another document, with the segments that are missing here.
    /// It neither lifts nor brings a kill, and changes no segment, since other flags may rely on that.
    mutating func promote(_ key: String, from source: EditableDocument) throws(EditRefusal) {
        try source.require(key)
        guard var entry = source.entry(for: key) else { return }
        for name in Set(entry.segmentNames).sorted() {
            guard let theirs = source.tree["segments"]?[name] else { continue }
            if let ours = tree["segments"]?[name] {
                if ours.value != theirs.value { notes.append("The segment `\(name)` is different here, and stays so.") }
            } else {
                try put(segment: theirs, named: name)
            }
        }
        if let ours = self.entry(for: key), ours["killed"]?.value == true {
            (entry["killed"], entry["offValue"]) = (ours["killed"], ours["offValue"])
            noteIfKilled(key, entry)
        } else if entry["killed"]?.value == true {
            throw EditRefusal(
                "`\(key)` is killed where it would come from", fix: "revive it there first, or kill it here")
        }
        try put(entry, for: key)
    }

    private func entry(for key: String) -> JSONTree? { tree.entries.first { $0.key == key } }
}

extension JSONTree {
    /// The segments that an entry's rules name.
    fileprivate var segmentNames: [String] {
        (self["rules"]?.elements ?? []).flatMap { $0["when"]?.elements ?? [] }.compactMap {
            $0["segment"]?.value?.string
        }
    }

    fileprivate func isWrittenLike(_ other: JSONTree) -> Bool {
        DocumentLayout.line(self, isOpaque: false) == DocumentLayout.line(other, isOpaque: false)
    }
}
