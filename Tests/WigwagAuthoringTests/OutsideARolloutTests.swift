import Foundation
import TestSupport
import Testing
import WigwagAuthoring
import WigwagFormat
import WigwagPrimitives

/// What a rollout does, and says, about the users whom it leaves out.
struct OutsideARolloutTests {
    static let pro = #"{"attribute": "plan", "in": ["pro"]}"#
    static let none = #"{"edit": "rollout", "key": "f", "percent": 0}"#

    func editing(value: String, rules: String, _ edit: String) throws -> (
        entry: JSON, warnings: [String], notes: [String]
    ) {
        var editor = try DocumentEditor(
            Data(#"{"flags": [{"flag": "f", "value": \#(value), "rules": [\#(rules)]}]}"#.utf8))
        try editor.apply(Edit(JSON(Data(edit.utf8))), at: time("2027-01-01"))
        let (document, warnings) = try #require(try editor.finished(at: time("2027-01-01")))
        return (try #require(document.entry(for: "f")?.json), warnings.map(\.message), editor.notes)
    }

    @Test(arguments: [
        (#"{"when": [\#(pro)], "value": false}"#, true),
        (#"{"when": [\#(pro), {"attribute": "region", "in": ["MX"]}], "value": false}"#, false),
        (#"{"when": \#(pro), "value": false}"#, false),
        (
            #"{"when": [{"attribute": "plan", "inn": ["pro"]}], "value": false}, {"when": [\#(pro)], "value": false}"#,
            false
        ),
    ])
    func theFlagStaysTrueOnlyIfASoundRuleHasTheRestOfTheAudience(later: String, staysTrue: Bool) throws {
        let rules = #"{"name": "rollout", "when": [\#(Self.pro), {"percent": 25}], "value": true}, "# + later
        #expect(try editing(value: "true", rules: rules, Self.none).entry["value"]?.bool == staysTrue)
    }

    static let rollout = #"{"name": "rollout", "when": [{"percent": 25}], "value": "new"}"#

    @Test(arguments: [
        ("", true), (#", {"when": [\#(pro)], "value": "new"}"#, true),
        (#", {"when": [\#(pro)], "value": "old"}"#, false),
        (#", {"value": "old"}"#, false), (#", {"when": [\#(pro)], "value": "old"}, {"value": "new"}"#, false),
    ])
    func itWarnsOnlyIfAllOfThemGetTheSameValue(later: String, warns: Bool) throws {
        let warnings = try editing(value: #""new""#, rules: Self.rollout + later, Self.none).warnings
        #expect(warnings.contains { $0.hasSuffix("changes nothing") } == warns)
    }

    static let (useless, leaky) = ("a stop would change nothing", "some or all of its users may keep it after a stop")

    @Test(
        arguments: [
            ("new", "", useless), ("new", #", {"when": [\#(pro)], "value": "new"}"#, useless),
            ("new", #", {"when": [\#(pro)], "value": "old"}"#, leaky),
            ("new", #", {"when": \#(pro), "value": "old"}, {"value": "old"}"#, useless),
            ("new", #", {"value": "old"}"#, nil),
            ("old", #", {"value": "new"}"#, useless),
            ("old", #", {"when": [\#(pro)], "value": "old"}, {"value": "new"}"#, nil),
        ] as [(String, String, String?)])
    func aGuardWarnsIfTheyFallThroughToTheSameValue(value: String, later: String, warning: String?) throws {
        let guarding = #"{"edit": "rollout", "key": "f", "percent": 25, "guard": {"signals": ["crash"]}}"#
        let warnings = try editing(value: #""\#(value)""#, rules: Self.rollout + later, guarding).warnings
        #expect([Self.useless, Self.leaky].first { ending in warnings.contains { $0.hasSuffix(ending) } } == warning)
    }

    @Test(arguments: [
        ("old", rollout, false), ("old", rollout + #", {"when": [\#(pro)], "value": "old"}"#, false),
        ("new", rollout + #", {"when": [\#(pro)], "value": "old"}"#, true),
        ("old", #"{"when": [\#(pro)], "value": "new"}, "# + rollout, true),
        ("old", rollout + #", {"split": [{"name": "a", "value": "new", "weight": 1}]}"#, true),
        (
            "old",
            rollout
                + #", {"split": [{"name": "a", "value": "new", "weight": 0}, {"name": "b", "value": "old", "weight": 1}]}"#,
            false
        ),
        ("new", rollout + #", {"split": [{"name": "a", "value": "old", "weight": 1}]}"#, true),
        ("new", rollout + #", {"value": "old"}"#, false),
        ("old", rollout + #", {"value": "old"}, {"value": "new"}"#, false),
        ("new", rollout + #", {"when": \#(pro), "value": "old"}, {"value": "old"}"#, true),
    ])
    func aRolloutToNobodySaysIfItsValueCanStillBeServed(value: String, rules: String, says: Bool) throws {
        let notes = try editing(value: #""\#(value)""#, rules: rules, Self.none).notes
        #expect(notes.contains { $0.contains("can still serve") } == says)
    }

    @Test func anExperimentDoesNotGoAheadOfAMalformedRule() {
        let start =
            #"{"edit": "startExperiment", "key": "f", "arms": [{"name": "a", "value": false, "weight": 1}, {"name": "b", "value": true, "weight": 1}], "metrics": ["m"]}"#
        #expect(throws: EditRefusal.self) {
            try editing(value: "false", rules: #"{"when": \#(Self.pro), "value": false}"#, start)
        }
    }
}
