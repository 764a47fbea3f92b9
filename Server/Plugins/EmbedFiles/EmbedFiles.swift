import Foundation
import PackagePlugin

/// Puts the console and the OpenAPI file inside the binary. SwiftPM's own `embedInCode` takes minutes to compile.
@main
struct EmbedFiles: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let root = context.package.directoryURL
        let console = try FileManager.default.subpathsOfDirectory(atPath: root.appending(path: "Console").path)
            .filter { ["html", "js", "css", "svg"].contains(URL(filePath: $0).pathExtension) }
        let paths = ["openapi.json"] + console.sorted().map { "Console/" + $0 }
        let output = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
        return [
            .buildCommand(
                displayName: "Embedding the console", executable: try context.tool(named: "FileEmbedder").url,
                arguments: [output.path, root.path] + paths, inputFiles: paths.map { root.appending(path: $0) },
                outputFiles: [output])
        ]
    }
}
