import Foundation
import WigwagKit

/// Reads one flag without pause while 20,000 are decoded and applied, and times the slowest read.
struct ReadsDuringSync {
    private var (slowest, sync) = (Double.infinity, 0.0)

    /// A read that waited for the decoding would take most of the sync. The best of three, since a busy machine can
    /// stop any thread for a while.
    init(in folder: URL) async throws {
        let (file, flag) = (folder.appending(path: "large.json"), Flag(Workload.key(0), default: false))
        try Data(Workload.document(flags: 20_000).utf8).write(to: file)
        for round in 0..<3 {
            let client = Workload.client(of: file, in: folder.appending(path: "round-\(round)"))
            let reader = Task.detached {
                var slowest = 0.0
                while !Task.isCancelled { slowest = max(slowest, await time { _ = client[flag] }) }
                return slowest
            }
            let sync = try await time { _ = try await client.sync().get() }
            reader.cancel()
            if case let slowest = await reader.value, slowest < self.slowest {
                (self.slowest, self.sync) = (slowest, sync)
            }
        }
    }

    var isMet: Bool { slowest < sync / 20 }

    var line: String {
        Table.verdict(
            "The slowest read during a sync of \(Table.time(sync)) took \(Table.time(slowest)); under a twentieth",
            isMet)
    }
}
