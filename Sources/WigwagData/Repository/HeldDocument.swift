import Foundation
import WigwagDomain

/// A document made ready for a catalog, with what the diagnostics hook should hear when it takes effect.
struct PreparedDocument: Sendable {
    /// A broken document can have thousands of defects, and a log needs only enough to say so.
    private static let mostDiagnostics = 100

    let loaded: LoadedDocument
    let diagnostics: [FlagDiagnostic]

    init(_ reading: CompiledDocument, bytes: Data, isText: Bool = false, catalog: FlagCatalog) {
        loaded = LoadedDocument(reading.document, bytes: bytes, isText: isText, catalog: catalog)
        let invalid = reading.defects.compactMap { defect -> FlagDiagnostic? in
            let message = "\(defect.message), at \(defect.path)"
            switch defect.owner {
            case .flag(_, isKilled: true): return nil
            case .flag(let key, _): return FlagDiagnostic(.warning, .invalidEntry, key: key, message)
            case .nobody, .segment: return FlagDiagnostic(.warning, .invalidEntry, message)
            }
        }
        diagnostics = invalid.prefix(Self.mostDiagnostics) + loaded.mismatchedKeys.map(FlagDiagnostic.typeMismatch)
    }
}

/// A downloaded document, both as it is stored and as it is evaluated.
struct HeldDocument: Sendable {
    var record: DocumentRecord
    let prepared: PreparedDocument
    /// Seconds since 1970, if the signature was verified.
    let signedAt: Double?

    /// What it serves on a device. Nil if its source evaluated it for another user.
    func loaded(for state: DeviceState) -> LoadedDocument? {
        var loaded = prepared.loaded
        loaded.fetchedAt = record.fetchedAt
        guard let audience = record.audience else { return loaded }
        let current = Audience(state)
        guard audience.user == current.user else { return nil }
        loaded.isOutdated = audience != current
        if audience.build != current.build { loaded.carryOverToAnotherBuild() }
        return loaded
    }

    /// What is held after a response, but for its fetch time. The same bytes are not decoded again.
    static func following(
        _ held: HeldDocument?, _ response: FetchResponse, audience: Audience?, _ configuration: RepositoryConfiguration
    ) throws(SyncFailure) -> HeldDocument {
        guard let body = response.body else {
            guard var held, held.record.audience == audience else {
                throw SyncFailure(.invalidDocument, "the source answered \"not modified\", and no document is held")
            }
            held.record.validator = response.validator ?? held.record.validator
            return held
        }
        if var held, held.record.body == body {
            (held.record.validator, held.record.audience) = (response.validator, audience)
            return held
        }
        let record = DocumentRecord(
            body: body, outline: Outline(bytes: Data()), validator: response.validator, fetchedAt: .distantPast,
            audience: audience)
        let new = try HeldDocument(record, isStored: false, catalog: configuration.catalog, trust: configuration.trust)
        // A signing time in the future was a mistake, and must not lock out every later document.
        if let earlier = held?.signedAt, new.signedAt ?? 0 < earlier,
            earlier <= configuration.clock.now.timeIntervalSince1970
        {
            throw SyncFailure(.untrusted, "the document was signed earlier than the one that is held")
        }
        return new
    }

    /// A stored record is read from its outline, unless it must be verified: the signature doesn't cover that.
    init(_ record: DocumentRecord, isStored: Bool, catalog: FlagCatalog, trust: DocumentTrust) throws(SyncFailure) {
        let (payload, signedAt) = try trust.open(record.body)
        var record = record
        let compiled: CompiledDocument
        do {
            let stored = isStored && !trust.requiresSignature ? try CompiledDocument(record.outline) : nil
            if stored == nil { record.outline = try Outline(document: payload) }
            compiled = if let stored { stored } else { try CompiledDocument(parsed: record.outline) }
        } catch {
            throw SyncFailure(error == .tooLarge ? .tooLarge : .invalidDocument, error.message)
        }
        try trust.check(environment: compiled.environment)
        prepared = PreparedDocument(compiled, bytes: payload, isText: record.audience != nil, catalog: catalog)
        self.signedAt = signedAt
        self.record = record
    }
}
