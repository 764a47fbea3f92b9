import Foundation
import TestSupport
import Testing
import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagImport
import WigwagPrimitives

/// Edits do to an imported flag what the same change would have done at the vendor.
struct EditingImportsTests {
    static let pro = #"{"attribute": "plan", "op": "in", "values": ["pro"]}"#
    static let parent = #", "p": \#(launchDarklyFlag(#""fallthrough": {"variation": 0}"#))"#
    static let needsParent = #""prerequisites": [{"key": "p", "variation": 0}]"#

    static func rollout(_ weights: Int...) -> String {
        #""rollout": {"variations": [\#(weights.enumerated().map { #"{"variation": \#($0 % 2), "weight": \#($1)}"# }.joined(separator: ","))]}"#
    }

    func editing(_ file: String, _ edits: String...) throws -> (document: Document, warnings: [Problem]) {
        try edits.reduce((imported(file).document, [])) { earlier, edit in
            var editor = try DocumentEditor(earlier.0.data)
            try editor.apply(Edit(JSON(Data(edit.utf8))), at: time("2027-01-01"))
            return try editor.finished(at: time("2027-01-01")) ?? earlier
        }
    }

    func notes(onEditing file: String, _ edit: String) throws -> [String] {
        var editor = try DocumentEditor(imported(file).document.data)
        try editor.apply(Edit(JSON(Data(edit.utf8))), at: time("2027-01-01"))
        return editor.notes
    }

    func roll(_ percent: Int) -> String { #"{"edit": "rollout", "key": "f", "percent": \#(percent)}"# }

    /// The share of a plan's users who get true, to the nearest quarter.
    func quarters(in document: Document, on plan: String = "pro") throws -> Int {
        let position = try #require(document.flags.position(ofKey: "f"))
        let count = (0..<1000).count {
            let context = FlagContext(attributes: ["userID": "u\($0)", "installID": "i\($0)", "plan": plan])
            return document.flags.answer(at: position, for: Subject(context), at: time("2027-01-01")).value == true
        }
        return count == 0 ? 0 : max(1, (count + 125) / 250)
    }

    @Test(arguments: [
        launchDarkly(#""rules": [{"clauses": [\#(pro)], \#(rollout(0, 100_000))}]"#),
        launchDarkly(#""rules": [{"clauses": [\#(pro)], \#(rollout(100_000, 0))}]"#),
        unleash(
            #"{"name": "flexibleRollout", "parameters": {"rollout": "100"}, "constraints": [{"contextName": "plan", "operator": "IN", "values": ["pro"]}]}"#
        ),
        unleash(
            #"{"name": "flexibleRollout", "parameters": {"rollout": "100"}, "constraints": [{"contextName": "plan", "operator": "IN", "values": ["pro"]}]}, {"name": "userWithId", "parameters": {"userIds": "x"}}"#
        ),
    ])
    func aRolloutAtNoneOrAllKeepsItsAudience(file: String) throws {
        let half = try editing(file, roll(50)).document
        #expect(try quarters(in: half) == 2 && quarters(in: half, on: "free") == 0)
        #expect(try quarters(in: editing(file, roll(0)).document) == 0)
    }

    @Test(
        arguments: [
            launchDarkly(needsParent, others: parent),
            launchDarkly(needsParent + #", "fallthrough": {"variation": 0}"#, others: parent),
            unleash(
                #"{"name": "default"}"#, members: #", "dependencies": [{"feature": "p"}]"#,
                others: #", {"name": "p", "enabled": true}"#),
            unleash(
                #"{"name": "userWithId", "parameters": {"userIds": "x"}}"#,
                members: #", "dependencies": [{"feature": "p"}]"#, others: #", {"name": "p", "enabled": true}"#),
            growthBook(
                #"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}"#,
                others: #", "p": {"defaultValue": true}"#),
        ],
        [
            #"{"edit": "rollout", "key": "f", "percent": 50}"#,
            #"{"edit": "startExperiment", "key": "f", "arms": [{"name": "a", "value": false, "weight": 1}, {"name": "b", "value": true, "weight": 1}], "metrics": ["m"]}"#,
        ])
    func aNewRuleStaysBehindThePrerequisite(file: String, edit: String) throws {
        #expect(try quarters(in: editing(file, edit).document) == 2)
        #expect(try quarters(in: editing(file, edit, #"{"edit": "kill", "key": "p"}"#).document) == 0)
    }

    func set(_ key: String, _ value: Bool) -> String { #"{"edit": "set", "key": "\#(key)", "value": \#(value)}"# }

    @Test func anImportedPercentageCanBeLoweredAfterTheFlagWasSetToTrue() throws {
        let file = unleash(#"{"name": "flexibleRollout", "parameters": {"rollout": "50"}}"#)
        #expect(try quarters(in: editing(file, set("f", true), roll(0)).document) == 0)
    }

    @Test func aFinishedRolloutIsAPlainValue() throws {
        let file = launchDarkly(#""fallthrough": {\#(Self.rollout(100_000, 0))}"#)
        #expect(try quarters(in: editing(file).document) == 4)
        #expect(try quarters(in: editing(file, set("f", false)).document) == 0)
    }

    @Test func aValueIsSetForThoseWhoMeetThePrerequisite() throws {
        let file = launchDarkly(Self.needsParent, others: Self.parent)
        #expect(try quarters(in: editing(file, set("f", true)).document) == 4)
        #expect(try quarters(in: editing(file, set("f", true), Self.killingParent).document) == 0)
        #expect(try quarters(in: editing(file, set("f", true), set("f", false)).document) == 0)
        let split = launchDarkly(
            Self.needsParent + #", "fallthrough": {\#(Self.rollout(50_000, 50_000))}"#, others: Self.parent)
        #expect(throws: EditRefusal.self) { try editing(split, set("f", true)) }
    }

    @Test(arguments: [0, 1])
    func aRolloutLeavesTheOffValueToThoseWhoFailThePrerequisite(variation: Int) throws {
        let file = launchDarkly(
            Self.needsParent + #", "offVariation": 0, "fallthrough": {"variation": \#(variation)}"#, others: Self.parent
        )
        #expect(try quarters(in: editing(file, roll(25), roll(50)).document) == 2)
        #expect(try quarters(in: editing(file, roll(25), roll(50), #"{"edit": "kill", "key": "p"}"#).document) == 4)
    }

    @Test(arguments: [0, 1])
    func aFinishedRolloutStaysBehindThePrerequisiteAndCanBeLowered(variation: Int) throws {
        let file = launchDarkly(
            Self.needsParent + #", "fallthrough": {"variation": \#(variation)}"#, others: Self.parent)
        #expect(try quarters(in: editing(file, roll(25), set("f", true)).document) == 4)
        #expect(try quarters(in: editing(file, roll(25), set("f", true), Self.killingParent).document) == 0)
        #expect(try quarters(in: editing(file, roll(25), set("f", true), roll(0)).document) == 0)
    }

    @Test func aSplitThatBecomesAPercentageKeepsItsPrerequisite() throws {
        let file = launchDarkly(
            Self.needsParent + #", "fallthrough": {\#(Self.rollout(50_000, 50_000))}"#, others: Self.parent)
        let narrowing = #"{"edit": "rollout", "key": "f", "percent": 25, "everyone": true}"#
        #expect(try quarters(in: editing(file, narrowing).document) == 1)
        #expect(try quarters(in: editing(file, narrowing, set("f", true)).document) == 4)
        let killed = try editing(file, narrowing, roll(0), set("f", true), #"{"edit": "kill", "key": "p"}"#)
        #expect(try quarters(in: killed.document) == 0)
    }

    @Test func aFeatureKeepsItsRulesWhileItsGateIsClosed() throws {
        let file = growthBook(
            #"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}, {"force": true, "coverage": 0.5}"#,
            others: #", "p": {"defaultValue": false}"#)
        #expect(try quarters(in: editing(file).document) == 0)
        #expect(try quarters(in: editing(file, set("p", true)).document) == 2)
    }

    @Test(arguments: [50, 100])
    func aValueIsSetBehindTheDependencyOfAGradualRollout(percent: Int) throws {
        let file = unleash(
            #"{"name": "flexibleRollout", "parameters": {"rollout": "\#(percent)"}}"#,
            members: #", "dependencies": [{"feature": "p"}]"#, others: #", {"name": "p", "enabled": true}"#)
        #expect(try quarters(in: editing(file, set("f", true)).document) == 4)
        #expect(try quarters(in: editing(file, set("f", true), #"{"edit": "kill", "key": "p"}"#).document) == 0)
    }

    @Test func aRolloutIsNotAddedBesideASplitThatItCannotChange() {
        let file = launchDarkly(#""rules": [{"clauses": [\#(Self.pro)], \#(Self.rollout(1, 1, 1))}]"#)
        #expect(
            #expect(throws: EditRefusal.self) { try editing(file, roll(10)) }?.problems.first?.message.contains(
                "imported split") == true)
    }

    @Test func aVendorsRuleIsNotTakenForAFallbackByItsName() throws {
        let guests = #"{"name": "x, without userID", "when": [{"attribute": "plan", "in": "free"}], "value": false}"#
        let split =
            #"{"when": [{"attribute": "plan", "in": "pro"}], "split": [{"name": "a", "value": true, "weight": 1}, {"name": "b", "value": false, "weight": 9}], "hash": "launchdarkly", "by": "userID"}"#
        let entry = #"{"edit": "entry", "key": "f", "entry": {"value": false, "rules": [\#(split), \#(guests)]}}"#
        #expect(try quarters(in: editing(launchDarkly(""), entry, roll(50)).document, on: "free") == 0)
    }

    @Test func aKilledBooleanBehindAGateIsFalse() throws {
        let file = growthBook(
            #"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}"#,
            others: #", "p": {"defaultValue": true}"#)
        #expect(try editing(file, #"{"edit": "kill", "key": "f"}"#).document.flags.entries[0].otherwise.value == false)
    }

    static let experiment =
        #"{"edit": "startExperiment", "key": "f", "arms": [{"name": "a", "value": false, "weight": 1}, {"name": "b", "value": true, "weight": 1}], "metrics": ["m"]}"#
    static let shipping = #"{"edit": "shipExperiment", "key": "f", "arm": "b"}"#
    static let killingParent = #"{"edit": "kill", "key": "p"}"#
    static let guarding = #"{"edit": "rollout", "key": "f", "percent": 25, "guard": {"signals": ["crash"]}}"#
    static let forcedBehindGate = growthBook(
        #"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}, {"force": true}"#,
        others: #", "p": {"defaultValue": true}"#)
    static let titledBehindDependency = unleash(
        #"{"name": "default", "title": "All"}"#, members: #", "dependencies": [{"feature": "p"}]"#,
        others: #", {"name": "p", "enabled": true}"#)

    @Test(arguments: [
        launchDarkly(needsParent + #", "fallthrough": {"variation": 0}"#, others: parent),
        launchDarkly(needsParent + #", "fallthrough": {\#(rollout(25_000, 75_000))}"#, others: parent),
        forcedBehindGate, titledBehindDependency,
    ])
    func anExperimentStaysBehindThePrerequisiteAndWhatItShipsCanBeTakenBack(file: String) throws {
        let (start, ship, kill) = (Self.experiment, Self.shipping, Self.killingParent)
        #expect(try quarters(in: editing(file, start).document) == 2)
        #expect(try quarters(in: editing(file, start, kill).document) == 0)
        #expect(try quarters(in: editing(file, start, ship).document) == 4)
        #expect(try quarters(in: editing(file, start, ship, kill).document) == 0)
        #expect(try quarters(in: editing(file, start, ship, roll(0)).document) == 0)
        #expect(try quarters(in: editing(file, start, ship, set("f", false)).document) == 0)
    }

    @Test func anExperimentDoesNotTurnOnAFlagThatWasOff() {
        let file = #"{"flags": {"f": \#(launchDarklyFlag(#""offVariation": null"#, on: false))}}"#
        let refusal = #expect(throws: EditRefusal.self) { try editing(file, Self.experiment) }
        #expect(refusal?.problems.first?.message.contains("is off") == true)
    }

    @Test(arguments: [#"{"name": "a", "weight": 1}"#, #"{"name": "a", "weight": 1}, {"name": "b", "weight": 1}"#])
    func anExperimentOnVariantsReachesOnlyThoseWhoHaveTheFeature(variants: String) throws {
        let file = unleash(#"{"name": "default", "variants": [\#(variants)]}"#)
        #expect(try imported(file).problems == [])
        let start =
            #"{"edit": "startExperiment", "key": "f.variant", "arms": [{"name": "x", "value": {"name": "x"}, "weight": 1}, {"name": "y", "value": {"name": "y"}, "weight": 1}], "metrics": ["m"]}"#
        #expect(try values(of: "f.variant", in: editing(file, start).document) == [["name": "x"], ["name": "y"]])
        #expect(
            try values(of: "f.variant", in: editing(file, start, set("f", false)).document) == [["name": "disabled"]])
    }

    func values(of key: String, in document: Document) throws -> Set<FlagValue?> {
        let position = try #require(document.flags.position(ofKey: key))
        return Set(
            (0..<100).map {
                let context = FlagContext(attributes: ["userID": "u\($0)", "installID": "i\($0)"])
                return document.flags.answer(at: position, for: Subject(context), at: time("2027-01-01")).value
            })
    }

    @Test func aRolloutThatCannotTakeTheFeatureBackSaysSo() throws {
        #expect(try quarters(in: editing(Self.titledBehindDependency, roll(0)).document) == 0)
        let refusal = #expect(throws: EditRefusal.self) { try editing(Self.forcedBehindGate, roll(0)) }
        #expect(refusal?.problems.first?.message.contains("would reach nobody") == true)
        let share = #"{"name": "flexibleRollout", "parameters": {"rollout": "25"}}"#
        for (strategies, warns) in [(share + #", {"name": "default"}"#, true), (share, false)] {
            let warnings = try editing(unleash(strategies), roll(0)).warnings
            #expect(warnings.contains { $0.message.contains("changes nothing") } == warns)
        }
    }

    @Test func anImportedRolloutAtZeroIsNotSaidToBeStillServed() throws {
        let file = unleash(#"{"name": "flexibleRollout", "parameters": {"rollout": "25"}}"#)
        #expect(try notes(onEditing: file, roll(0)) == [])
    }

    @Test(arguments: [("", false), (#""targets": [{"values": ["a"], "variation": 0}], "#, true)])
    func anImportedSplitAtZeroSaysIfATargetStillGetsItsValue(targets: String, says: Bool) throws {
        let file = launchDarkly(targets + #""fallthrough": {\#(Self.rollout(25_000, 75_000))}"#)
        #expect(try notes(onEditing: file, roll(0)).contains { $0.contains("can still serve") } == says)
    }

    @Test func aRolloutBehindASplitCanBeLoweredAndPaused() throws {
        let file = growthBook(
            #"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}, {"key": "e", "variations": [false, true], "hashAttribute": "company"}, {"force": true, "coverage": 0.5}"#,
            others: #", "p": {"defaultValue": true}"#)
        #expect(try quarters(in: editing(file).document) == 2)
        #expect(try quarters(in: editing(file, roll(0)).document) == 0)
        let ramp = #"{"edit": "rollout", "key": "f", "percent": 25, "steps": [{"percent": 100, "from": "2027-02-01"}]}"#
        #expect(try quarters(in: editing(file, ramp, #"{"edit": "pause", "key": "f"}"#).document) == 1)
    }

    @Test func aFinishedRolloutOfTextCanBeTakenBack() throws {
        let file = launchDarkly(#""variations": ["new", "old"], "fallthrough": {\#(Self.rollout(100_000, 0))}"#)
        let none = #"{"edit": "rollout", "key": "f", "percent": 0, "value": "new"}"#
        #expect(try values(of: "f", in: editing(file).document) == ["new"])
        #expect(try values(of: "f", in: editing(file, none).document) == ["old"])
    }

    @Test(arguments: ["", needsParent + ", "])
    func guardingOneRulesRolloutLeavesOtherUsersAsTheyWere(prerequisite: String) throws {
        let file = launchDarkly(
            prerequisite
                + #""fallthrough": {"variation": 0}, "rules": [{"clauses": [\#(Self.pro)], \#(Self.rollout(25_000, 75_000))}]"#,
            others: Self.parent)
        let guarded = try editing(file, Self.guarding)
        #expect(!guarded.warnings.contains { $0.message.contains("nothing") })
        #expect(try quarters(in: guarded.document) == 1 && quarters(in: guarded.document, on: "free") == 4)
        let ended = try editing(file, Self.guarding, roll(0)).document
        #expect(try quarters(in: ended) == 0 && quarters(in: ended, on: "free") == 4)
    }

    @Test func aGuardBehindAPrerequisiteWarnsIfAStopWouldChangeNothing() throws {
        let warnings = try editing(launchDarkly(Self.needsParent, others: Self.parent), Self.guarding, set("f", true))
            .warnings
        #expect(warnings.contains { $0.message.contains("a stop would change nothing") })
    }

    @Test func settingAValueSaysThatEarlierRulesDecideFirst() throws {
        for (file, says) in [(Self.forcedBehindGate, true), (Self.titledBehindDependency, false)] {
            #expect(try notes(onEditing: file, set("f", false)).contains { $0.contains("keeps its rules") } == says)
        }
    }

    @Test(arguments: [
        launchDarkly(needsParent), unleash(#"{"name": "default"}"#, members: #", "dependencies": [{"feature": "p"}]"#),
        growthBook(#"{"parentConditions": [{"id": "p", "condition": {"value": true}, "gate": true}]}"#),
    ])
    func aPrerequisiteThatNobodyCanMeetIsNoted(file: String) throws {
        #expect(try imported(file).notes.contains { $0.contains("Nobody can meet the prerequisites of `f`") })
    }

    @Test func raisingAFeatureWarnsIfItsVariantsCannotFollow() throws {
        let strategy =
            #"{"name": "flexibleRollout", "parameters": {"rollout": "10"}, "variants": [{"name": "a", "weight": 1}]}"#
        let staff = #"{"name": "userWithId", "parameters": {"userIds": "x"}}"#
        for (strategies, warns) in [("\(strategy), \(staff)", true), ("\(staff), \(strategy)", false)] {
            #expect(
                try editing(unleash(strategies), roll(50)).warnings.contains {
                    $0.message.contains("`f.variant` has a copy")
                } == warns)
        }
    }
}
