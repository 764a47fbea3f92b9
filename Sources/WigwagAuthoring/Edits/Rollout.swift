import Foundation
import WigwagDomain
import WigwagPrimitives

/// A rollout to a percentage of the targeted users, optionally with scheduled later percentages.
package struct Rollout: Sendable {
    package var percent: Double
    /// The scheduled percentages, each with its start time.
    package var steps: [Ramp.Step] = []
    /// The value for users in the rollout. It defaults to what the flag's rollout already serves, or else true.
    package var value: JSON?
    /// Targeting options that are nil keep their current setting, so that raising a percentage never widens the
    /// audience.
    package var regions: [String]?
    package var minimumVersion: String?
    package var maximumVersion: String?
    package var segment: String?
    /// Whether to remove the rollout's existing targeting.
    package var startsFromEveryone = false
    /// The plan by which a server raises or stops the rollout. Without one, any guard that the flag has is removed.
    package var guardPlan: GuardPlan?

    package init(percent: Double) {
        self.percent = percent
    }

    var changesOnlyPercent: Bool {
        steps.isEmpty && guardPlan == nil && regions == nil && minimumVersion == nil && maximumVersion == nil
            && segment == nil && !startsFromEveryone
    }

    /// Whether nobody is in the rollout, now or later.
    var reachesNobody: Bool { percent == 0 && steps.isEmpty && guardPlan == nil }

    /// Refuses options that contradict each other.
    func validate() throws(EditRefusal) {
        guard zip(steps, steps.dropFirst()).allSatisfy({ $0.from < $1.from }) else {
            throw EditRefusal("the steps are not in order of time", fix: "give each a later time than the one before")
        }
        if let low = minimumVersion.flatMap({ Version($0) }),
            let high = maximumVersion.flatMap({ Version($0) }), low > high
        {
            throw EditRefusal("the minimum version is above the maximum", fix: "swap them")
        }
        if let plan = guardPlan {
            guard steps.isEmpty else {
                throw EditRefusal(
                    "a guarded rollout rises on evidence, and can't also have timed steps",
                    fix: "use `--steps` and `--hold`")
            }
            guard plan.steps.first == percent else {
                throw EditRefusal("a step is below the percentage to start at", fix: "list only the steps above it")
            }
        }
    }
}
