import Foundation
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension DocumentEditor {
    /// Writes a rollout, and tells the author about anything else that had to change with it.
    mutating func roll(_ key: String, _ rollout: Rollout, at now: Date) throws(EditRefusal) {
        try rollout.validate()
        var outcome = Rollout.Outcome()
        let isMalformed = original.unkilledEntry(key)?.fault != nil
        let entry = try update(key) { (entry) throws(EditRefusal) in
            outcome = try rollout.apply(to: &entry, isMalformed: isMalformed, at: now)
        }
        if outcome.wasIdle {
            warnings.append(
                Problem(
                    .warning, "the rollout served false, as the flag does anyway, and now serves true",
                    fix: "give the rollout a value, to say which is meant", flag: key))
        }
        if outcome.changesNothing {
            warnings.append(
                Problem(
                    .warning, "the users outside the rollout get the same value, so its percentage changes nothing",
                    fix: "give the old value to the flag, or to the later rule that serves them", flag: key))
        }
        if outcome.wasPaused {
            notes.append("`\(key)` was paused. This replaces its ramp, and the steps that were held.")
        }
        if outcome.wasOnForEveryone {
            notes.append("`\(key)` was true when no rule matched, and is now false outside the rollout.")
        }
        warnOfCopiedShare(of: key)
        notes += outcome.simplified?.notes(onSimplifying: key) ?? []
        if outcome.hasOtherRules {
            notes.append(
                "`\(key)` has other rules, and the first that matches decides. `wigwag simulate` shows the result.")
        }
        if outcome.isStillServed {
            notes.append(
                "At 0%, `\(key)` can still serve the rollout's value, from another rule or as its own. `wigwag kill` overrides them all."
            )
        }
        if let step = rollout.steps.last(where: { $0.from <= now }) {
            notes.append("\(Timestamp.text(step.from)) has passed, so that step applies at once.")
        }
        noteIfKilled(key, entry)
    }
}
