import Foundation
import WigwagAuthoring
import WigwagData
import WigwagDomain

extension Option {
    static let dryRun = Option(name: "--dry-run", help: "Say what would change, and write nothing.")
    static let reason = Option(name: "--reason", value: "TEXT", help: "Why, for a server's history.")
}

extension Command {
    typealias Edit = (inout EditableDocument) throws(EditRefusal) -> Void

    /// A command that reads FILE, makes one edit, and writes it back under the next revision.
    static func editing(
        _ name: String, summary: String, operands: [String] = [], options: [Option] = [], details: [String] = [],
        examples: [String],
        prepare: @escaping @Sendable (Invocation, _ key: String) throws(Failure) -> Edit
    ) -> Command {
        Command(
            name: name, summary: summary, operands: ["FILE", "KEY"] + operands,
            options: options + [.manifest, .reason, .dryRun],
            details: details + [
                "An edit that would add an error is refused. With - for FILE, the result goes to standard output.",
                "FILE can be a server's environment, like http://127.0.0.1:8080/production, with WIGWAG_TOKEN set.",
            ],
            examples: examples
        ) { (invocation, console) throws(Failure) in
            let editing = try Editing(
                invocation: invocation, edit: prepare(invocation, invocation.operands[1]),
                releases: invocation.releases())
            let result =
                try ServerEnvironment.isNamed(by: editing.file.path) ? editing.onServer() : editing.inFile(&console)
            try editing.report(result, &console)
            return .success
        }
    }
}

private struct Editing {
    /// `edited` is nil if nothing changes.
    typealias Result = (document: EditableDocument, edited: Data?)

    /// How long to go on trying while others get in first.
    private static let patience = Duration.seconds(60)

    let invocation: Invocation
    let edit: Command.Edit
    let releases: [ReleaseManifest]

    var file: InputFile { InputFile(path: invocation.operands[0]) }
    private var isDryRun: Bool { invocation.has(.dryRun) }

    func inFile(_ console: inout Console) throws(Failure) -> Result {
        guard !invocation.has(.reason) else {
            throw invocation.misuse("`--reason` is for a server; a file has no history")
        }
        let output = OutputFile(path: file.path)
        try output.lockForEditing()
        let data = try file.contents()
        let result = try applied(to: data)
        if !isDryRun, let written = result.edited ?? (output.isStandardOutput ? data : nil) {
            try output.write(written, &console)
        }
        return result
    }

    /// If someone else publishes meanwhile, the edit is made again on top of theirs.
    func onServer() throws(Failure) -> Result {
        let (server, deadline) = (try ServerEnvironment(file.path), ContinuousClock.now + Self.patience)
        while true {
            let current = try server.document()
            let result = try applied(to: current.body)
            guard !isDryRun else { return result }
            // Even with nothing to change: only a write is checked against the database, and this instance may lag.
            let answer = try server.send(
                "PUT", "document", query: ["reason": invocation[.reason]], ifMatch: current.tag,
                body: result.edited ?? current.body)
            guard answer.status == 412, .now < deadline else {
                _ = try server.accepted(answer)
                return result
            }
            Thread.sleep(forTimeInterval: .random(in: 0.01...0.2))
        }
    }

    private func applied(to data: Data) throws(Failure) -> Result {
        try file.refusing { () throws(EditRefusal) in
            var document = try EditableDocument(data)
            try edit(&document)
            return (document, try document.finished(at: Date(), checking: releases))
        }
    }

    func report(_ result: Result, _ console: inout Console) throws(Failure) {
        var lines = ["\(file.name): nothing to change"]
        if let edited = result.edited {
            let reading = try file.document(in: edited)
            let outcome = "\(isDryRun ? "would be" : "is now") revision \(reading.document.revision ?? 0)"
            lines = DocumentDiff(from: result.document.original, to: reading).lines + ["\(file.name) \(outcome)"]
        }
        for line in lines {
            if file.isStandardInput && !isDryRun { console.tell(line) } else { console.print(line) }
        }
        for note in result.document.notes { console.tell("note: \(note)") }
        let errors = result.document.originalErrors.count
        if errors > 0 {
            console.tell("note: \(file.name) already had \(counted(errors, "error")), which `wigwag validate` lists.")
        }
    }
}

extension DocumentDiff {
    var lines: [String] { changes.flatMap { change in change.sentences.map { "\(change.subject): \($0)" } } }
}
