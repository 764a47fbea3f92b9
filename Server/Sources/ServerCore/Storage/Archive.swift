import Foundation

/// Reads past revisions, on a connection of its own so that browsing them never holds up a kill.
package actor Archive {
    private let store: any Store
    private let executor = BlockingExecutor()

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    package init(_ store: sending any Store) {
        self.store = store
    }

    package func revisions(of environment: String, before: Int64, limit: Int) throws -> [Revision] {
        try store.revisions(of: environment, before: before, limit: limit)
    }

    package func document(of environment: String, revision: Int64) throws -> Data {
        guard let data = try store.document(of: environment, revision: revision) else {
            throw Refusal(.notFound, "`\(environment)` has no revision \(revision)")
        }
        return data
    }
}
