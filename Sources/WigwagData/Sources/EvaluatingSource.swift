import Foundation
import WigwagDomain

/// A source that evaluates on its own side, as Firebase does. It answers with a document whose values are all text,
/// to be read as each flag's type, and which belongs to the audience that it was asked about.
package protocol EvaluatingSource: WatchingSource {
    /// How long its answers are fresh. Until then `run()` doesn't ask, even at launch.
    var timeToLive: TimeInterval { get }
    /// What it adds to the attributes that the client fills in.
    var attributes: [String: String] { get }

    func fetch(_ request: EvaluationRequest) async throws -> FetchResponse
}

extension EvaluatingSource {
    package func refuseFetchOutsideAClient() throws -> Never {
        throw SyncFailure(.misconfigured, "this source needs the client's context: give it to a FlagClient directly")
    }
}

/// Whom to evaluate for, and what a source may use meanwhile.
package struct EvaluationRequest: Sendable {
    package let state: DeviceState
    /// Nil unless the held values are for exactly this audience.
    package let validator: String?
    package let storage: any FlagStorage
    package let clock: any FlagClock
    package let report: @Sendable (FlagDiagnostic) -> Void
}

/// Whom an evaluating source's values are for. These are digests, so that no user data is stored.
struct Audience: Codable, Equatable, Sendable {
    let user: String
    let build: String
    let attributes: String

    init(_ state: DeviceState) {
        func digest(_ values: [FlagValue?]) -> String {
            Fingerprint(FlagValue.array(values.map { $0 ?? .null }).description).hexadecimal
        }
        // The install ID isn't sent, and is missing while storage is locked.
        let all = state.attributes.filter { $0.key != AttributeName.installID && $0.value.isStorable }
        user = digest([state.context.userID.flatMap { $0.isEmpty ? nil : .string($0) }])
        build = digest([all[AttributeName.appVersion], all[AttributeName.build]])
        attributes = digest([.object(all)])
    }
}
