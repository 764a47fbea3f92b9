import Foundation
@_spi(Server) import WigwagAuthoring
import WigwagDomain

/// A change that someone asks for.
package struct Proposal: Sendable {
    package enum Action: String, Sendable {
        case replace, push, set, entry, kill, revive, remove, segment, promote, rollback
    }

    package enum Precondition: Sendable, Equatable {
        case none, forced
        /// The current document must have one of these entity tags.
        case tags([String])
    }

    let edit: HostedEdit
    let action: Action
    let environment: String
    let author: Token
    let reason: String
    let precondition: Precondition
    let isDryRun: Bool
    let arrival = ContinuousClock.now

    package init(
        _ edit: HostedEdit, as action: Action, in environment: String, by author: Token, reason: String,
        precondition: Precondition, isDryRun: Bool
    ) throws {
        (self.edit, self.action, self.environment, self.author) = (edit, action, environment, author)
        self.reason = try reason.checked(as: "the reason", length: 0...500)
        (self.precondition, self.isDryRun) = (precondition, isDryRun)
    }
}

/// What a proposal came to, or would.
package struct Outcome: Sendable {
    /// The one that is current afterwards.
    package fileprivate(set) var release: Release
    package let change: HostedChange
    package let revision: Int64
    package let changes: [FlagValue]
}

extension Publisher {
    /// Whoever asked has given up by then, and must not be surprised by the change later.
    private static let longestWait = Duration.seconds(30)
    private static let mostStoredChanges = 100
    private static let mostEnvironments = 100

    package func publish(_ proposal: Proposal) throws -> Outcome {
        guard !proposal.isDryRun else {
            try catchUp()
            return try review(proposal)
        }
        var (outcome, revision) = try changing(as: proposal.author) { () -> (Outcome, Revision?) in
            let outcome = try review(proposal)
            try noteServerKills(after: proposal, outcome)
            guard let document = outcome.change.document else { return (outcome, nil) }
            let kept = Array(outcome.changes.prefix(Self.mostStoredChanges))
            let revision = Revision(
                environment: proposal.environment, number: outcome.revision, author: proposal.author.name,
                time: try store.now(), reason: proposal.reason, action: proposal.action.rawValue, changes: kept,
                omittedChanges: outcome.changes.count - kept.count)
            try store.append(revision, document: document.data)
            return (outcome, revision)
        }
        if let revision, let document = outcome.change.document { outcome.release = try serve(revision, document) }
        return outcome
    }

    private func review(_ proposal: Proposal) throws -> Outcome {
        guard proposal.arrival.duration(to: .now) < Self.longestWait else {
            throw Refusal(.busy, "the change waited too long behind others, and was not made")
        }
        let current = try published.release(proposal.environment)
        if case .tags(let tags) = proposal.precondition, !tags.contains(current.tag) {
            throw Refusal(
                .stale,
                "`If-Match` doesn't name the current document, revision \(current.head.number); read it again")
        }
        let change = try current.document.applying(proposal.edit, at: Date())
        guard let next = change.document else {
            return Outcome(release: current, change: change, revision: current.head.number, changes: [])
        }
        // A JWS is a third larger, with a header and a signature.
        guard key == nil || next.data.count / 3 * 4 + 256 <= HostedDocument.maximumSize else {
            throw Refusal(.invalid, "once signed, the document would be larger than the 16 MiB that apps download")
        }
        if proposal.action == .push && proposal.precondition != .forced {
            try keepServerKills(of: proposal.environment, in: next)
        }
        return Outcome(
            release: current, change: change, revision: current.head.number + 1,
            changes: next.changes(since: current.document))
    }

    /// The next merge in git must not undo what someone did in an emergency. A kill that git has carried can go.
    private func keepServerKills(of environment: String, in next: HostedDocument) throws {
        let lifted = try store.serverKills(in: environment).subtracting(next.killedKeys)
        guard !lifted.isEmpty else { return }
        throw Refusal(
            .conflict,
            "the push would lift a kill that was made on the server: "
                + lifted.sorted().prefix(10).map { "`\($0)`" }.joined(separator: ", ")
                + "; kill it in the file too, revive it on the server, or force the push (`--force`, or `If-Match: *`)")
    }

    private func noteServerKills(after proposal: Proposal, _ outcome: Outcome) throws {
        let before = outcome.release.document.killedKeys
        let after = outcome.change.document?.killedKeys ?? before
        let known = try store.serverKills(in: proposal.environment)
        let kills = proposal.action == .push ? [] : known.intersection(after).union(after.subtracting(before))
        if kills != known { try store.setServerKills(kills, in: proposal.environment) }
    }

    package func createEnvironment(_ name: String, by author: Token) throws -> Release {
        guard author.environments == nil else {
            throw Refusal(.forbidden, "a token that is limited to environments can't create one")
        }
        guard name.wholeMatch(of: /[a-z0-9][a-z0-9_\-]{0,39}/.matchingSemantics(.unicodeScalar)) != nil else {
            throw Refusal(
                .badRequest,
                "an environment's name has up to 40 lower-case letters, digits, `-` and `_`, and starts with a letter or digit"
            )
        }
        let (revision, document) = try changing(as: author) {
            guard (try? published.release(name)) == nil else { throw Refusal(.conflict, "`\(name)` exists already") }
            guard published.releases.count < Self.mostEnvironments else {
                throw Refusal(.conflict, "there can be \(Self.mostEnvironments) environments at most")
            }
            return try storeEnvironment(name, by: author.name)
        }
        return try serve(revision, document)
    }

    func storeEnvironment(_ name: String, by author: String) throws -> (Revision, HostedDocument) {
        let document = try HostedDocument.blank(for: name)
        let revision = Revision(
            environment: name, number: 1, author: author, time: try store.now(), reason: "", action: "create",
            changes: [], omittedChanges: 0)
        try store.append(revision, document: document.data)
        return (revision, document)
    }
}
