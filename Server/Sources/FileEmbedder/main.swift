import Foundation

// FileEmbedder OUTPUT ROOT PATH...: writes a Swift dictionary of each path to its file's text.
let arguments = CommandLine.arguments
let members = try arguments.dropFirst(3).map { path in
    let text = try String(contentsOf: URL(filePath: arguments[2]).appending(path: path), encoding: .utf8)
    return "    \(path.debugDescription): \(text.debugDescription),\n"
}
try Data("let embeddedFiles: [String: String] = [\n\(members.joined())]\n".utf8).write(to: URL(filePath: arguments[1]))
