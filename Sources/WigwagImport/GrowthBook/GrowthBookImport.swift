import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// Translates GrowthBook's features as one of its SDKs evaluates them. A user who misses a rule goes on to the next.
///
/// A prerequisite that is a gate gives no value when it fails. So it is added to every later rule, and the feature's default
/// value becomes a rule too.
struct GrowthBookImport {
    /// The most filters of a rule, and the most gates of a feature.
    private static let mostConditions = 16

    let export: GrowthBookExport
    let sdk: GrowthBookSDK
    var draft = DocumentDraft()
    var conditions: GrowthBookCondition
    private let keys: Set<String>
    private var parentTests: [JSON?: Result<GrowthBookParentTest, Obstacle>] = [:]

    /// Without an SDK, JavaScript's is assumed.
    static func translate(_ export: GrowthBookExport, sdk: GrowthBookSDK?) throws(ImportRefusal) -> Translation {
        var importer = GrowthBookImport(export, sdk: sdk ?? .javaScript)
        importer.draft.note(
            "Users are placed as GrowthBook's \(importer.sdk.name) places them."
                + (sdk == nil
                    ? " If the app used another SDK, name it with --sdk, since they differ in who is in a rollout."
                    : ""))
        if export.hasVisualExperiments {
            importer.draft.note("The payload's visual and redirect experiments are for web pages, and are left out.")
        }
        let prerequisites = export.features.map { feature in
            (
                feature.key,
                (feature.definition?.elements(of: "rules") ?? []).flatMap { $0.elements(of: "parentConditions") }
                    .compactMap {
                        $0["id"]?.string
                    }
            )
        }
        for (position, isInLoop) in DocumentDraft.order(of: prerequisites) {
            let flag = importer.translate(export.features[position])
            try isInLoop ? importer.draft.add(inLoop: flag) : importer.draft.add(flag)
        }
        importer.draft.attributes = importer.conditions.attributes
        return importer.draft.finished(
            versionNote:
                "A version such as `2.1` now equals `2.1.0`, where GrowthBook put it lower. One such as `1-2-3` is no longer read as `1.2.3`, and text such as `unknown` or `1.2 (45)` now fails every test."
        )
    }

    private init(_ export: GrowthBookExport, sdk: GrowthBookSDK) {
        (self.export, self.sdk, keys) = (export, sdk, Set(export.features.map(\.key)))
        conditions = GrowthBookCondition(sdk: sdk, savedGroups: export.savedGroups)
    }

    private mutating func translate(_ feature: GrowthBookExport.Feature) -> FlagDraft {
        var flag = FlagDraft(key: feature.key, description: feature.description, tags: feature.tags)
        guard let definition = feature.definition?.fields else {
            draft.lose(
                flag.key, "its value and its rules are left out",
                Obstacle(cause: "the file has no `definition` for it", advice: Vendor.growthBook.source))
            return flag
        }
        var (gates, gatesSeen) = ([Condition](), Set<JSON>())
        for (index, rule) in definition.elements(of: "rules").enumerated() {
            var parents: [Condition] = []
            for parent in rule.elements(of: "parentConditions") where !gatesSeen.contains(parent) {
                guard parent["gate"]?.truth == true else {
                    parents.append(condition(onParent: parent))
                    continue
                }
                guard gates.count <= Self.mostConditions else { continue }
                // A gate is reached only if the rule's earlier prerequisites hold.
                gates.append(
                    gates.count == Self.mostConditions
                        ? .unknown(.tooIntricate) : .any([!.all(parents), condition(onParent: parent)]))
                if parents.isEmpty { gatesSeen.insert(parent) }
            }
            flag.rules += rules(for: rule, of: flag.key, label: "rule \(index + 1)", when: .all(gates + parents))
        }
        let value = definition["defaultValue"]
        // A feature that depends on this one keeps its rules for the day that this one is switched.
        if value?.bool != nil { flag.otherValues = [.true, .false] }
        if case let gate = Condition.all(gates), !gate.isAlways {
            draft.noteIfUnmet(gate, of: flag.key)
            flag.rules.append(RuleDraft(label: "the default value", name: DefaultRule.name, when: gate, value: value))
            // Without this, a kill would give a Boolean the app's default.
            if value?.bool != nil { flag.offValue = .false }
        } else {
            (flag.value, flag.cautiousValue) = (value, value)
        }
        if !feature.isOn {
            flag.offValue = nil
            draft.turnOff(&flag)
        }
        return flag
    }

    private mutating func condition(onParent parent: JSON) -> Condition {
        let (written, sdk, groups) = (parent["condition"], sdk, export.savedGroups)
        let result =
            parentTests[written]
            ?? Result { () throws(Obstacle) in try GrowthBookParentTest(written, sdk: sdk, savedGroups: groups) }
        parentTests[written] = result
        return .attempting { () throws(Obstacle) in
            let test = try result.get()
            guard let key = parent["id"]?.string, keys.contains(key) else { return .constant(test.passes(nil)) }
            return draft.prerequisite(key, passes: test.passes)
        }
    }

    private mutating func rules(for rule: JSON, of key: String, label: String, when earlier: Condition) -> [RuleDraft] {
        // Python reads a forced null as no force at all.
        let forced = rule.members.first { $0.name == "force" && !(sdk.isPython && $0.value.kind == .null) }?.value
        let variations = (rule["contextualVariations"] ?? rule["variations"]).map { Array($0.elements) } ?? []
        guard forced != nil || !variations.isEmpty else { return [] }
        let audience = Condition.all([earlier, conditions.translate(rule["condition"])])
        if rule["condition"]?.listsHashes == true {
            draft.note(
                "Some conditions list SHA-256 hashes, as secure attributes do. The app must go on hashing those attributes, with the same salt."
            )
        }
        do {
            let filters = try filters(of: rule)
            guard let forced else {
                return try experiment(
                    rule, variations: variations, of: key, label: label, when: .all([audience, filters]))
            }
            // An edit takes a rule's first percentage for its share, so the filters' come after it.
            let share = Condition.all([try rollout(rule, of: key), filters])
            let step = RuleDraft.Step(
                name: rule["name"]?.nonEmptyText, condition: share, serving: .value(forced.unlessNull))
            return [RuleDraft(label: label, condition: audience, steps: [step])]
        } catch {
            let steps = (forced.map { [$0] } ?? variations).map { RuleDraft.Step(serving: .value($0.unlessNull)) }
            return [RuleDraft(label: label, condition: .all([audience, .unknown(error)]), steps: steps)]
        }
    }

    /// The users whom a forced value's `range` or `coverage` takes.
    private mutating func rollout(_ rule: JSON, of key: String) throws(Obstacle) -> Condition {
        guard rule["range"] != nil || rule["coverage"] != nil else { return .always }
        guard let hash = try hash(of: rule, seed: rule["seed"]?.nonEmptyText ?? key) else { return .never }
        if let range = rule["range"] { return hash.users(in: try hash.places(range.elements)) }
        guard let coverage = rule["coverage"]?.scalar?.number else { throw .malformed("its coverage") }
        let covered = hash.users(in: hash.places(covering: coverage))
        guard sdk == .earlySwift, coverage < 1,
            let second = try GrowthBookHash(version: 1, seed: key, attribute: hash.placing.attribute, sdk: sdk),
            second.placing.members.map(\.value) != hash.placing.members.map(\.value)
        else { return covered }
        draft.note(
            "That SDK tested a rollout's coverage twice, so one of 50% reached about 25%. Such a rule has both percentages."
        )
        return .all([covered, second.users(in: second.places(covering: coverage))])
    }

    /// Each filter keeps the users who are in any of its ranges. The SDKs differ about a user without the ID.
    private mutating func filters(of rule: JSON) throws(Obstacle) -> Condition {
        guard rule.elements(of: "filters").count <= Self.mostConditions else { throw .tooIntricate }
        var rest = Condition.always
        for filter in rule.elements(of: "filters").reversed() {
            let attribute = try attribute(filter["attribute"])
            let version = filter["hashVersion"].map(\.integer) ?? 2
            guard
                let hash = try GrowthBookHash(
                    version: version, seed: filter["seed"]?.string ?? "", attribute: attribute, sdk: sdk)
            else {
                rest = .constant(sdk == .python3)
                continue
            }
            let ranges = try filter.elements(of: "ranges").map { (range) throws(Obstacle) in
                try hash.places(range.elements)
            }
            let (inside, lacksID) = (Condition.any(ranges.map(hash.users)), !Condition.has(attribute, isText: true))
            switch sdk {
            // This one stops filtering at the first ID that is missing.
            case .python3: rest = .any([.all([inside, rest]), lacksID])
            case .earlySwift where ranges.contains { $0.contains(hash.placeOfEmptyID) }:
                rest = .all([.any([inside, lacksID]), rest])
            default: rest = .all([inside, rest])
            }
        }
        return rest
    }

    mutating func hash(of rule: JSON, seed: String) throws(Obstacle) -> GrowthBookHash? {
        if !sdk.isSwift {
            draft.note("A user whose ID is not ASCII may change sides, because that SDK doesn't hash UTF-8.")
        }
        let version = rule["hashVersion"].map { $0.scalar == 0 ? 1 : $0.integer } ?? 1
        return try GrowthBookHash(version: version, seed: seed, attribute: attribute(rule["hashAttribute"]), sdk: sdk)
    }

    private mutating func attribute(_ written: JSON?) throws(Obstacle) -> String {
        try conditions.attributes.use(
            written?.nonEmptyText ?? GrowthBookCondition.userKey, whereKeyIs: GrowthBookCondition.userKey)
    }
}

extension JSON {
    /// Whether a condition's text has 64 hexadecimal digits in quotes.
    fileprivate var listsHashes: Bool {
        verbatim.split(separator: UInt8(ascii: "\"")).contains {
            $0.count == 64 && $0.allSatisfy { Character(Unicode.Scalar($0)).isHexDigit }
        }
    }
}
