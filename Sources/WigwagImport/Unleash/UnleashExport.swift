import WigwagAuthoring
import WigwagFormat
import WigwagPrimitives

/// One environment's features and segments, from the back-end SDK's payload, its delta events, or the admin export.
struct UnleashExport {
    /// Each is in the form that the SDK's payload has.
    private(set) var features: [JSON] = []
    private(set) var segments: [JSON] = []

    static func recognises(_ json: JSON) -> Bool {
        ForeignFile(json) == .unleash || json["toggles"]?.kind == .list
            || json["features"]?.elements.contains {
                $0["name"] != nil && ($0["enabled"] != nil || $0["environments"]?.kind == .list)
            } == true
            || json["events"]?.elements.contains { $0["eventId"] != nil } == true
            || json["version"]?.kind == .number && json["features"]?.kind == .list
    }

    init(_ json: JSON) throws(ImportRefusal) {
        if json["toggles"]?.kind == .list {
            throw Vendor.unleash.refusal(
                of:
                    "what Unleash's front-end API sends to a mobile or web app, which has one user's answers and no rules"
            )
        } else if json["events"]?.kind == .list {
            replay(json.elements(of: "events"))
        } else if json["features"]?.kind != .list {
            throw Vendor.unleash.refusal(of: "not a file of Unleash's features")
        } else if json["featureStrategies"] != nil {
            try read(adminExport: json)
        } else {
            (features, segments) = (json.elements(of: "features"), json.elements(of: "segments"))
            if let total = json["total"]?.integer, total > features.count {
                throw Vendor.unleash.refusal(
                    of: "one page of a paged reply, with \(features.count) of \(total) features")
            }
            guard
                features.allSatisfy({
                    $0["enabled"]?.truth != nil && ($0["strategies"] != nil || $0["environments"] == nil)
                })
            else {
                throw Vendor.unleash.refusal(
                    of: "a list of features that doesn't say whether each is on in one environment")
            }
        }
        features = features.compactMap(\.fields)
    }

    private mutating func replay(_ events: [JSON]) {
        var (byName, byID) = ([JSON?: JSON](), [JSON?: JSON]())
        for event in events {
            switch event["type"]?.string {
            case "hydration":
                byName = Dictionary(event.elements(of: "features").map { ($0["name"], $0) }) { first, _ in first }
                byID = Dictionary(event.elements(of: "segments").map { ($0["id"], $0) }) { first, _ in first }
            case "feature-updated": byName[event["feature"]?["name"]] = event["feature"]
            case "feature-removed": byName[event["featureName"]] = nil
            case "segment-updated": byID[event["segment"]?["id"]] = event["segment"]
            case "segment-removed": byID[event["segmentId"]] = nil
            default: break
            }
        }
        features = byName.values.sorted { $0["name"]?.line ?? "" < $1["name"]?.line ?? "" }
        segments = byID.values.sorted { $0["id"]?.integer ?? 0 < $1["id"]?.integer ?? 0 }
    }

    /// Joins the export's tables by the feature's name.
    private mutating func read(adminExport json: JSON) throws(ImportRefusal) {
        func table(_ name: String, by column: String) -> [String?: [JSON]] {
            Dictionary(grouping: json.elements(of: name)) { $0[column]?.string }
        }
        let (strategies, states) = (
            table("featureStrategies", by: "featureName"), table("featureEnvironments", by: "featureName")
        )
        let (dependencies, tags) = (table("dependencies", by: "feature"), table("featureTags", by: "featureName"))
        guard states.values.allSatisfy({ $0.count == 1 }) else {
            throw Vendor.unleash.refusal(of: "an export of several environments")
        }
        for var feature in json.elements(of: "features") where feature["archived"]?.truth != true {
            let name = feature["name"]?.string
            let own = (strategies[name] ?? []).sorted { $0["sortOrder"]?.integer ?? 0 < $1["sortOrder"]?.integer ?? 0 }
            feature["strategies"] = .list(own)
            feature["enabled"] = states[name]?.first?["enabled"]
            feature["variants"] = states[name]?.first?["variants"]
            feature["dependencies"] = dependencies[name]?.first?["dependencies"]
            feature["tags"] = tags[name].map { .list($0.compactMap { $0["tagValue"] }) }
            features.append(feature)
        }
        segments = json.elements(of: "segments")
    }
}
