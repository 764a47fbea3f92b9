import Foundation
import Observation
import WigwagComposition

/// Draws the screen whenever it changes, and reads commands from standard input.
@main @MainActor
final class Terminal {
    private let screen: Screen
    private let isInteractive = isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1
    private var shown: [String] = []

    private init(screen: Screen) {
        self.screen = screen
    }

    static func main() async {
        do {
            let setup = try Setup(arguments: Array(CommandLine.arguments.dropFirst()))
            let client: FlagClient = setup.container.resolve()
            await client.waitForFirstSync(timeout: .seconds(2))
            await Terminal(screen: Screen(setup.container)).run(client, from: setup.location)
        } catch {
            try? FileHandle.standardError.write(contentsOf: Data("\(error)\n".utf8))
            exit(2)
        }
    }

    private func run(_ client: FlagClient, from location: String) async {
        await screen.flags.loadFlags()
        let freshness = Task { await client.run() }
        Task { await screen.gate.follow() }
        draw(then: ["Change a flag at \(location), and this follows. Or type a command:"] + Commands.help)
        followChanges()

        var hasRead = false
        for await line in Self.inputLines() {
            hasRead = true
            guard let reply = await Commands(screen: screen, client: client).perform(line) else { return }
            if reply.isEmpty { draw() } else { write(reply) }
        }
        // With no input at all, as under a process manager, go on following the document.
        if !hasRead && !isInteractive { await freshness.value }
    }

    private func followChanges() {
        let lines = withObservationTracking {
            screen.lines
        } onChange: {
            Task { @MainActor in self.followChanges() }
        }
        if lines != shown { draw() }
    }

    private func draw(then footer: [String] = []) {
        shown = screen.lines
        write([""] + shown + (footer.isEmpty ? [] : [""] + footer))
    }

    /// Text from a document must not be able to send the terminal commands of its own.
    private func write(_ lines: [String]) {
        let text = lines.map { $0.components(separatedBy: .controlCharacters).joined() + "\n" }.joined()
        try? FileHandle.standardOutput.write(contentsOf: Data((text + (isInteractive ? "> " : "")).utf8))
    }

    private nonisolated static func inputLines() -> AsyncStream<String> {
        AsyncStream { lines in
            Thread.detachNewThread {
                while let line = readLine() { lines.yield(line) }
                lines.finish()
            }
        }
    }
}
