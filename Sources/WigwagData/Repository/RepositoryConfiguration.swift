import Foundation
import WigwagDomain

/// What a repository is made of.
package struct RepositoryConfiguration: Sendable {
    package var catalog = FlagCatalog()
    package var source: (any FlagSource)?
    package var storage: any FlagStorage = MemoryStorage()
    package var trust = DocumentTrust.any
    package var bundledDocument: URL?
    package var clock: any FlagClock = SystemClock()
    package var hooks = SnapshotHooks()
    package var report: @Sendable (FlagDiagnostic) -> Void = { _ in }
    /// The app, the context and the overrides at launch. What is stored is added to it.
    package var state: DeviceState

    package init(state: DeviceState) {
        self.state = state
    }

    package var evaluatingSource: (any EvaluatingSource)? { source as? any EvaluatingSource }

    /// The bundled document, or an empty one if there is none that can be read.
    func loadBundledDocument() -> LoadedDocument {
        guard let bundledDocument else { return .empty }
        do {
            // It is part of the app, whose own signature covers it.
            let bytes = try Data(documentAt: bundledDocument).unsigned
            let prepared = PreparedDocument(
                try CompiledDocument(parsed: Outline(document: bytes)), bytes: bytes, catalog: catalog)
            prepared.diagnostics.forEach(report)
            return prepared.loaded
        } catch {
            let cause = (error as? DocumentRefusal)?.message ?? error.anonymousDescription
            report(FlagDiagnostic(.error, .recordIgnored, "the bundled document can't be used (\(cause))"))
            return .empty
        }
    }
}

/// Hears of each new snapshot, in order, before the change that caused it returns.
package protocol SnapshotObserver: Sendable {
    init(first: FlagSnapshot, configuration: RepositoryConfiguration)
    func publish(_ snapshot: FlagSnapshot)
}
