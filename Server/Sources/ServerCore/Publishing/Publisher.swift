import Foundation
@_spi(Server) import WigwagAuthoring
import WigwagDomain
@_spi(Server) import WigwagSigning

/// Makes every change, one at a time, and keeps this instance in step with the database.
package actor Publisher {
    let store: any Store
    let key: FlagPrivateKey?
    let log: Log
    private(set) var published = Published()
    /// The digests of stored documents that can't be read.
    private var damaged: Set<String> = []
    private let observer: @Sendable (Published) -> Void
    private let executor = BlockingExecutor()

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// `observer` hears of each new state, in order, before the change that caused it returns.
    package init(
        _ store: sending any Store, key: FlagPrivateKey?, log: Log, observer: @escaping @Sendable (Published) -> Void
    ) {
        self.store = store
        self.key = key
        self.log = log
        self.observer = observer
    }

    /// Takes on whatever the database holds, be it newer or, after a restore, older.
    package func catchUp() throws {
        do {
            // The time is read first, so that no instance signs a revision later than another signs the next.
            let (now, heads, tokens) = try (store.now(), store.heads(), store.tokens())
            // Halfway through a restore the tables are there and empty. Apps must not be turned away for that.
            guard !heads.isEmpty && !tokens.isEmpty else { throw Refusal.database("it is empty") }
            var next = Published()
            next.releases = try heads.compactMap { try release($0, at: now) }
            next.tokens = Dictionary(tokens.map { ($0.digest, $0) }) { first, _ in first }
            if !published.isDatabaseUp { log.write(.info, "database_up") }
            guard
                !published.isDatabaseUp || next.tokens != published.tokens
                    || !next.releases.elementsEqual(published.releases, by: ===)
            else { return }
            update { $0 = next }
        } catch {
            noteOutage(error)
            throw error
        }
    }

    /// An environment whose document is damaged keeps what was held, if anything, and never stops the others.
    private func release(_ head: Head, at now: Date) throws -> Release? {
        let held = try? published.release(head.environment)
        if held?.head.digest == head.digest { return held }
        guard let data = try store.document(of: head.environment, revision: head.number),
            let document = try? HostedDocument(data)
        else {
            if damaged.insert(head.digest).inserted {
                log.write(
                    .error, "revision_damaged",
                    ["environment": .string(head.environment), "revision": .int(head.number)])
            }
            return held
        }
        return try Release(head, document, key: key, now: now)
    }

    func update(_ change: (inout Published) -> Void) {
        change(&published)
        observer(published)
    }

    /// Runs `work` in a transaction, on the latest state, if `actor` hasn't been revoked meanwhile.
    func changing<Value>(as actor: Token?, _ work: () throws -> Value) throws -> Value {
        do {
            return try store.writing {
                try catchUp()
                if let actor, published.tokens[actor.digest] == nil { throw Refusal.unknownToken }
                return try work()
            }
        } catch {
            if Refusal(error).kind == .databaseUnavailable { noteOutage(error) }
            throw error
        }
    }

    private func noteOutage(_ error: any Error) {
        guard published.isDatabaseUp, !published.releases.isEmpty else { return }
        log.write(.error, "database_down", ["cause": .string(Refusal(error).message)])
        update { $0.isDatabaseUp = false }
    }

    /// Serves a revision that has just been stored, without reading it back.
    func serve(_ revision: Revision, _ document: HostedDocument) throws -> Release {
        let head = Head(
            environment: revision.environment, number: revision.number, digest: Digest.of(document.data),
            time: revision.time)
        let release = try Release(head, document, key: key, now: revision.time)
        let wereKilled = (try? published.release(head.environment))?.document.killedKeys ?? []
        update { published in
            let index = published.releases.firstIndex { $0.head.environment == head.environment }
            if let index { published.releases[index] = release } else { published.releases.append(release) }
        }
        log.write(
            .info, "published",
            [
                "environment": .string(head.environment), "revision": .int(head.number),
                "author": .string(revision.author), "action": .string(revision.action),
                "killed": Array(document.killedKeys.subtracting(wereKilled).sorted().prefix(20)).attributeValue,
            ])
        return release
    }
}
