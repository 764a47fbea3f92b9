import Foundation
import WigwagAuthoring
import WigwagFormat
import WigwagPrimitives

/// One environment's features, from the SDK's payload, its `features` alone, or the REST API's reply.
struct GrowthBookExport {
    struct Feature {
        let key: String
        /// `defaultValue` and `rules`, in the SDK's form. Nil if a REST reply lacks them.
        let definition: JSON?
        var description: String?
        var tags: [String] = []
        var isOn = true
    }

    private(set) var features: [Feature] = []
    /// Nil if the file doesn't say which saved groups there are.
    private(set) var savedGroups: [String: JSON]?
    private(set) var bandits: JSON?
    private(set) var hasVisualExperiments = false

    static func recognises(_ json: JSON) -> Bool {
        json["encryptedFeatures"] != nil
            || json["features"]?.kind == .object && json["parameters"] == nil
                && areFeatures(json["features"], orEmpty: true)
            || areFeatures(json, orEmpty: false)
            || json["features"]?.elements.contains { $0["id"] != nil && $0["valueType"] != nil } == true
    }

    private static func areFeatures(_ json: JSON?, orEmpty: Bool) -> Bool {
        let values = json?.members.map(\.value) ?? []
        return values.allSatisfy { $0.kind == .object }
            && (orEmpty && values.allSatisfy(\.members.isEmpty)
                || values.contains { $0["defaultValue"] != nil || $0["rules"]?.kind == .list })
    }

    init(_ json: JSON, environment: String?) throws(ImportRefusal) {
        guard json["encryptedFeatures"] == nil, json["encryptedSavedGroups"] == nil else {
            throw Vendor.growthBook.refusal(of: "an encrypted payload")
        }
        if json["features"]?.kind == .list {
            try read(reply: json, environment: environment)
            return
        }
        // A feature may be named `features`, and then has a definition's members and not other features.
        let isPayload =
            json["features"]?.kind == .object
            && json["features"]?.members.allSatisfy { $0.value.kind == .object } == true
        guard isPayload || Self.areFeatures(json, orEmpty: true) else {
            throw Vendor.growthBook.refusal(of: "not a file of GrowthBook's features")
        }
        features = (isPayload ? json["features"] ?? json : json).members.map {
            Feature(key: $0.name, definition: $0.value)
        }
        guard
            !features.contains(where: { $0.definition?.elements(of: "rules").contains { $0["tracks"] != nil } == true })
        else {
            throw Vendor.growthBook.refusal(
                of: "the result of a remote evaluation, which has one user's answers and no rules")
        }
        guard isPayload else { return }
        savedGroups = json["savedGroups"].map {
            Dictionary($0.members.map { ($0.name, $0.value) }) { first, _ in first }
        }
        hasVisualExperiments = !json.elements(of: "experiments").isEmpty
        bandits = json["contextualBandits"]?.fields
    }

    private mutating func read(reply: JSON, environment chosen: String?) throws(ImportRefusal) {
        let (items, total) = (reply.elements(of: "features").compactMap(\.fields), reply["total"]?.integer)
        guard reply["hasMore"]?.bool != true, items.count >= total ?? 0 else {
            throw Vendor.growthBook.refusal(
                of: "one page of a paged reply, with \(items.count) of \(total.map(String.init) ?? "its") features")
        }
        let environment = try ImportOptions.environment(
            chosen, among: Set(items.flatMap { $0["environments"]?.members.map(\.name) ?? [] }))
        for item in items where item["archived"]?.truth != true {
            let state = environment.flatMap { item["environments"]?[$0] }
            // The SDK's payload leaves out a feature that is off in its environment, so the app serves its own default.
            let isOn = state?["enabled"]?.truth == true
            let written = state?["definition"]?.string.flatMap { try? JSON(Data($0.utf8)) }
            let definition = written ?? (isOn || state?.elements(of: "rules").isEmpty == false ? nil : .object([]))
            features.append(
                Feature(
                    key: item["id"]?.string ?? "", definition: definition,
                    description: item["description"]?.nonEmptyText,
                    tags: item.elements(of: "tags").compactMap(\.string), isOn: isOn))
        }
    }
}
