import Foundation
@_spi(Server) import WigwagAuthoring

/// The `wigwag` program: arguments in, text out.
@main
enum Wigwag {
    static let commands: [Command] = [
        .initialize, .list, .set, .rollout, .kill, .revive, .remove, .validate, .eval, .diff, .simulate, .replay,
        .keygen, .sign, .verify, .generate, .scan, .import, .pull, .push, .history, .rollback, .completions,
    ]

    static func main() {
        var console = Console()
        let status: ExitStatus
        do {
            status = try run(CommandLine.arguments.dropFirst(), console: &console)
        } catch {
            for line in error.lines { console.tell(line) }
            status = error.status
        }
        console.flush()
        exit(status.rawValue)
    }

    private static func run(_ arguments: ArraySlice<String>, console: inout Console) throws(Failure) -> ExitStatus {
        switch arguments.first {
        case nil:
            for line in Help.overview(commands) { console.tell(line) }
            return .wrongUsage
        case "--version":
            console.print("wigwag \(wigwagVersion)")
        case "--help", "-h", "help":
            let topic = try arguments.dropFirst().first.map(command(named:))
            for line in topic.map(Help.page) ?? Help.overview(commands) { console.print(line) }
        case let name?:
            let command = try command(named: name)
            let invocation = try Invocation(arguments.dropFirst(), for: command)
            guard invocation.has(.help) else { return try command.run(invocation, &console) }
            for line in Help.page(command) { console.print(line) }
        }
        return .success
    }

    private static func command(named name: String) throws(Failure) -> Command {
        if let command = commands.first(where: { $0.name == name }) { return command }
        throw .usage("unknown command `\(name)`" + Spelling.suggestion(for: name, among: commands.map(\.name)))
    }
}
