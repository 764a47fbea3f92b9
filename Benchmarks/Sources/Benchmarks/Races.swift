import Foundation
import WigwagKit

/// Wigwag against its baselines, on the standard workload.
struct Races {
    let yggdrasil: Yggdrasil
    let folder: URL
    let flags = Workload.keys.map { Flag($0, default: false) }

    private var documentFile: URL { folder.appending(path: "flags.json") }

    private func client(catalog: FlagCatalog) -> FlagClient {
        Workload.client(of: documentFile, in: folder, catalog: catalog)
    }

    func all() async throws -> [Race] {
        try Data(Workload.document(flags: flags.count).utf8).write(to: documentFile)
        let client = client(catalog: FlagCatalog(flags))
        _ = try await client.sync().get()
        return try reads(client) + [twoThreads(client), newUser(client), launch(after: client)]
    }

    private func reads(_ client: FlagClient) throws -> [Race] {
        let (keys, flags, snapshot, repeats) = (Workload.keys, flags, client.snapshot, 500)
        let answers = flags.map { client.evaluate($0) }
        let on = answers.count { $0.value }
        guard answers.allSatisfy({ $0.source == .remote }), (20...80).contains(on) else {
            throw BenchmarkError("the document is not being served")
        }
        let dictionary = LockedDictionary(Dictionary(uniqueKeysWithValues: zip(keys, answers.map(\.value))))
        let cases = (0..<keys.count).map { EnumFlag.allCases[$0 % EnumFlag.allCases.count] }

        func contender(on: Int = on, _ pass: @escaping () -> Int) -> Contender {
            Contender(operations: repeats * keys.count, expecting: on * repeats...on * repeats) {
                (0..<repeats).reduce(0) { total, _ in total + pass() }
            }
        }
        let baseline = contender { keys.count { dictionary.value(for: $0) } }
        func race(_ name: String, _ wigwag: Contender, target: Double) -> Race {
            Race(
                name: name, wigwag: wigwag, baselineName: "locked dictionary", baseline: baseline, target: target,
                mayAllocate: false)
        }
        let casesOn = cases.count { dictionary.value(for: $0.rawValue) }
        return [
            race("Read of the current user's flag", contender { flags.count { client[$0] } }, target: 2),
            race("The same through an enum flag", contender(on: casesOn) { cases.count { client[$0] } }, target: 1),
            race("Read from a snapshot", contender { flags.count { snapshot[$0] } }, target: 5),
        ]
    }

    private func twoThreads(_ client: FlagClient) -> Race {
        let (flags, snapshot, repeats) = (flags, client.snapshot, 20_000)
        let expected = flags.count { snapshot[$0] } * repeats
        func contender(threads: Int) -> Contender {
            Contender(operations: threads * repeats * flags.count, expecting: threads * expected...threads * expected) {
                withUnsafeTemporaryAllocation(of: Int.self, capacity: threads) { buffer in
                    nonisolated(unsafe) let totals = buffer
                    // Dispatch would be free to run both on one thread.
                    let done = DispatchSemaphore(value: 0)
                    for thread in 0..<threads {
                        Thread.detachNewThread {
                            totals[thread] = (0..<repeats).reduce(0) { total, _ in total + flags.count { snapshot[$0] }
                            }
                            done.signal()
                        }
                    }
                    for _ in 0..<threads { done.wait() }
                    return totals.reduce(0, +)
                }
            }
        }
        return Race(
            name: "The same snapshot on two threads", wigwag: contender(threads: 2), baselineName: "one thread",
            baseline: contender(threads: 1), target: 1.7, isCounted: false)
    }

    private func newUser(_ client: FlagClient) -> Race {
        let (users, keys, flags, snapshot) = (Workload.users, Workload.keys, flags, client.snapshot)
        let (region, version) = (Workload.region, Workload.version)
        let quarter = users.count * 23 / 100...users.count * 27 / 100
        let engine = yggdrasil.load(Workload.yggdrasilState)
        // Yggdrasil's contexts are written beforehand, and Wigwag's are built on the clock.
        let contexts = users.map(Workload.yggdrasilContext)
        return Race(
            name: "A new user through three rules, context included",
            wigwag: Contender(operations: users.count, expecting: quarter) {
                users.indices.count { index in
                    let context = FlagContext(
                        userID: users[index], attributes: ["region": region, "appVersion": version])
                    return snapshot.value(of: flags[index % flags.count], for: context)
                }
            },
            baselineName: "Yggdrasil",
            baseline: Contender(operations: users.count, expecting: quarter) {
                users.indices.count { yggdrasil.isEnabled(keys[$0 % keys.count], context: contexts[$0], in: engine) }
            },
            target: 5
        )
    }

    /// Neither side pays for freeing what it loaded. Yggdrasil is given its state from memory; Wigwag reads the disk.
    private func launch(after synced: FlagClient) throws -> Race {
        guard let flag = flags.first(where: { synced[$0] }) else { throw BenchmarkError("no flag is on") }
        let catalog = FlagCatalog(flags)
        var clients: [FlagClient] = []
        let context = Workload.yggdrasilContext(user: "anyone").replacing(Workload.region, with: "US")
        return Race(
            name: "`init` from the cache to the first read",
            wigwag: Contender(operations: 1, expecting: 1...1) {
                let launched = client(catalog: catalog)
                clients.append(launched)
                return launched[flag] ? 1 : 0
            },
            baselineName: "Yggdrasil",
            baseline: Contender(operations: 1, expecting: 1...1) {
                yggdrasil.isEnabled(flag.key, context: context, in: yggdrasil.load(Workload.yggdrasilState)) ? 1 : 0
            },
            target: 2
        )
    }
}
