import Foundation
import WigwagKit

// Follower SERVER TOKEN KEY: a running app, which prints a Boolean flag's value and then each change.
let arguments = CommandLine.arguments
guard arguments.count == 4, let server = URL(string: arguments[1]) else { fatalError("Give SERVER TOKEN KEY.") }
let flags = FlagClient(source: .wigwag(server: server, token: arguments[2]), storage: .memory)
Task { await flags.run() }
for await value in flags.values(of: Flag(arguments[3], default: false)) {
    try FileHandle.standardOutput.write(contentsOf: Data("\(value)\n".utf8))
}
