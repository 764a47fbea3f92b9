import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension DocumentDraft {
    /// The document, with notes on how its clauses differ from the vendor's tests. `versionNote` is for one that compares
    /// versions.
    func finished(versionNote: String) -> Translation {
        let entries = entries.sorted { $0.key < $1.key }.map(\.value)
        let used = Set(entries.flatMap { $0.operands(of: "segment") }).union(conditions.vendorsSegments)
        let segments = conditions.segments.filter { used.contains($0.key) }.sorted { $0.key < $1.key }
        var translation = Translation(entries: entries, segments: segments.map { .init($0.key, $0.value) })
        translation.losses = losses.sorted { $0.flag < $1.flag }

        let rules = entries.flatMap { $0.elements(of: "rules") } + segments.flatMap(\.value.elements)
        let clauses = rules.flatMap { $0.elements(of: "when") }
        let names = Set((clauses + rules).compactMap { ($0["attribute"] ?? $0["by"])?.string })
        translation.attributes = names.subtracting(AttributeName.filledIn).sorted()
        translation.notes = translation.attributeNotes
        translation.notes += translation.attributes.compactMap { name in
            (attributes.meanings[name] ?? nil).map { "`\(name)` is \($0)." }
        }
        translation.notes += Self.notes(on: clauses, versionNote: versionNote)
        if !conditions.dissolved.isEmpty {
            translation.notes.append(
                "A segment can't leave out users who lack an attribute, so these are written into the rules that use them: "
                    + "\(conditions.dissolved.sorted().joined(separator: ", ")).")
        }
        if (clauses + rules).contains(where: { $0["hash"] != nil || $0["ignoreCase"] != nil }) {
            translation.notes.append(
                "Apps need Wigwag 0.2.0 or later to read `hash` and `ignoreCase`. An older one stops at such a rule, and serves the flag's own `value`."
            )
        }
        if entries.contains(where: { $0["description"] != nil }) {
            translation.notes.append(
                "Apps download each flag's description and tags, unless you use `wigwag make-private --notes`.")
        }
        translation.notes += notes
        return translation
    }

    private static func notes(on clauses: [JSON], versionNote: String) -> [String] {
        func attributes(among names: [String], where test: (JSON) -> Bool) -> String? {
            let found = Set(clauses.filter(test).compactMap { $0["attribute"]?.string }).intersection(names)
            return found.isEmpty ? nil : found.sorted().map { "`\($0)`" }.listed
        }
        let filledIn = attributes(among: AttributeName.filledIn) { _ in true }.map {
            "The client fills in \($0) unless the app sets its own. Set what the vendor's SDK was given, if that differs."
        }
        let codes = attributes(among: [AttributeName.region, AttributeName.platform, AttributeName.language]) {
            $0["in"] != nil
        }.map {
            "A list for \($0) now ignores case, and a language such as `es` also matches `es-MX`."
        }
        let comparesVersions = clauses.contains { $0.members.contains { $0.name.hasPrefix("version") } }
        let types =
            clauses.contains { $0["attribute"] != nil }
            ? "Wigwag reads `99` and `true` as text, `\"99\"` as a number, and a list as any of its elements. Give each attribute the type that its rules expect."
            : nil
        return [filledIn, codes, comparesVersions ? versionNote : nil, types].compactMap { $0 }
    }
}
