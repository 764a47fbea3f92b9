import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Finds what keeps an entry's `guard` or `experiment` from working. No value depends on them, so these are warnings.
struct StudyChecks {
    let written: WrittenEntry
    let entry: Entry

    var problems: [Problem] {
        let entry = entry.unkilled
        var idle: [Problem] = []
        do {
            guard let study = try StudyReader(written.json, rules: entry.rules).study() else { return [] }
            if study.guardPlan != nil, let message = weakStop(ofRule: study.ruleIndex, in: entry) {
                idle = [Problem(.warning, message, fix: "give the flag the old value", at: written.path)]
            }
            if written.json.isServerOnly {
                let message = "no app gets this flag, so no device reports on its \(study.noun)"
                idle.append(Problem(.warning, message, fix: "end it, or make the flag public", at: written.path))
            }
        } catch {
            let member = StudyReader.members.first { written.json[$0] != nil } ?? ""
            return [
                Problem(
                    .warning, "`\(member)` is ignored: \(error.message)", fix: error.fix,
                    at: written.path(to: error.path))
            ]
        }
        let experiment = written.json[StudyReader.experimentMember]
        let experimentPath = written.path.appending(.member(StudyReader.experimentMember))
        let parts =
            [
                (
                    written.json.guardPlan, Vocabulary.guardPlan,
                    written.path.appending(.member(StudyReader.guardMember))
                ),
                (experiment ?? .object([]), Vocabulary.experiment, experimentPath),
            ]
            + (experiment?.objects(in: "metrics") ?? []).map {
                ($0.json, Vocabulary.metric, experimentPath.appending(.member("metrics"), .index($0.index)))
            }
        return idle
            + parts.flatMap { json, known, path in
                Problem.unknownMembers(of: json, known: [], annotations: known, at: path)
            }
    }

    /// Says why stopping a guarded rule might not take its value away, or returns nil.
    private func weakStop(ofRule index: Int, in entry: Entry) -> String? {
        let useless = "the guarded rollout serves what the others get too, so a stop would change nothing"
        // Those outside the rollout can get the flag's own value, unless a later rule that apps reach serves them all.
        guard written.json.ruleForRest(ofRule: index) ?? .max >= entry.rules.count else {
            return written.json.servesRestAlike(ofRule: index) ? useless : nil
        }
        let own = entry.otherwise.value
        guard entry.rules[index].answers.first?.value == own else { return nil }
        return entry.rules[index...].flatMap(\.answers).allSatisfy { $0.value == own }
            ? useless
            : "the guarded rollout serves the flag's own value, so some or all of its users may keep it after a stop"
    }
}
