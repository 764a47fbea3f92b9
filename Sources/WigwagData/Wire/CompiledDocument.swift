import WigwagDomain

/// What an app keeps of a document.
struct CompiledDocument {
    let document: FlagDocument
    let defects: [Defect]
    let environment: String?

    /// Nil if the bytes are not an outline.
    init?(_ outline: Outline) throws(DocumentRefusal) {
        var reader = DocumentReader()
        let result = outline.read { envelope, entries in
            Result { () throws(DocumentRefusal) in
                (try reader.read(envelope, entries: entries) { _ in }, envelope["environment"]?.string)
            }
        }
        guard let result else { return nil }
        (document, environment) = try result.get()
        defects = reader.defects
    }

    /// From an outline that has just been made.
    init(parsed outline: Outline) throws(DocumentRefusal) {
        guard let compiled = try CompiledDocument(outline) else { throw .notJSON }
        self = compiled
    }
}
