import Foundation
import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension JSON {
    /// Reads a file that must be a JSON object.
    init(export data: Data) throws(ImportRefusal) {
        guard data.count <= ImportOptions.largestFile else {
            throw ImportRefusal(message: "the file is larger than 64 MiB")
        }
        guard let json = try? JSON(data), json.kind == .object else {
            let problem = Problem(syntaxOf: data, called: "file")
            let place = problem?.position.map { "line \($0.line), column \($0.column): " } ?? ""
            throw ImportRefusal(message: place + (problem?.summary ?? "the file is not a JSON object"))
        }
        self = json
    }

    var isWigwagDocument: Bool {
        [.list, .object].contains(self["flags"]?.kind)
            && (self["schema"]?.scalar == 1 || names(outside: Vocabulary.envelope).isEmpty)
    }

    /// Nil for `null`, which a document reads as no value.
    var unlessNull: JSON? { kind == .null ? nil : self }

    /// The text, unless it is empty.
    var nonEmptyText: String? { string.flatMap { $0.isEmpty ? nil : $0 } }

    /// A whole number that an `Int` can hold. A file that was typed by hand may have it in quotes.
    var integer: Int? { scalar?.intValue ?? string.flatMap { Int($0) } }

    /// A Boolean, which may be in quotes too.
    var truth: Bool? { bool ?? string.flatMap(Bool.init) }

    /// This entry, with each clause of its rules replaced.
    func replacingClauses(_ replace: (JSON) -> JSON) -> JSON {
        var entry = self
        entry["rules"] = .list(
            elements(of: "rules").map { rule in
                var rule = rule
                rule["when"] = rule["when"].map { .list($0.elements.map(replace)) }
                return rule
            })
        return entry
    }
}
