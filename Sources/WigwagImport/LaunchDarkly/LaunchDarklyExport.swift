import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

/// One environment's flags and segments, from the server SDK's payload or from the REST API's replies.
struct LaunchDarklyExport {
    struct Flag {
        let key: String
        /// The members that the REST API keeps for the whole project, such as `description`.
        let details: JSON
        /// `on`, `rules` and the rest of the targeting.
        let targeting: JSON
        let variations: [(name: String?, value: JSON?)]

        var isOn: Bool { targeting["on"]?.truth == true }

        /// Whether LaunchDarkly keeps it from both mobile and web apps.
        var isHiddenFromApps: Bool {
            details["clientSideAvailability"].map {
                $0["usingMobileKey"]?.bool == false && $0["usingEnvironmentId"]?.bool != true
            } == true
        }

        /// Nil if there is no such variation, for which LaunchDarkly serves the app's default.
        func variation(_ index: JSON?) -> (name: String?, value: JSON?)? {
            index?.integer.flatMap { variations.indices.contains($0) ? variations[$0] : nil }
        }
    }

    private(set) var flags: [Flag] = []
    /// Nil if the file doesn't say which segments there are.
    private(set) var segments: [String: JSON]?

    static func recognises(_ json: JSON) -> Bool {
        let payload = payload(in: json)
        return ForeignFile(payload) == .launchDarkly || payload["flagValues"]?.kind == .object || isAnswers(json)
            || payload["flags"]?.members.contains { $0.value["variations"]?.kind == .list && $0.value["on"] != nil }
                == true
            || json["items"]?.kind == .list && (json["totalCount"] != nil || json["_links"] != nil)
    }

    init(_ json: JSON, options: ImportOptions) throws(ImportRefusal) {
        let payload = Self.payload(in: json)
        if payload["flags"]?.kind == .object || payload["flagValues"]?.kind == .object {
            try read(payload: payload)
        } else if Self.isAnswers(json) {
            throw Vendor.launchDarkly.refusal(
                of: "what LaunchDarkly sends to a mobile or web app, which has one user's answers and no rules")
        } else if json["items"]?.kind == .list || json["environments"] != nil {
            try read(items: json["items"] == nil ? [json] : Self.items(of: json), environment: options.environment)
        } else {
            throw Vendor.launchDarkly.refusal(of: "not a file of LaunchDarkly's flags")
        }
        guard let file = options.segments else { return }
        do throws(ImportRefusal) {
            let reply = try JSON(export: file)
            let items = try Self.items(of: reply)
            guard reply["items"]?.kind == .list, items.allSatisfy({ $0["variations"] == nil }) else {
                throw ImportRefusal(message: "this is not the reply to `GET /api/v2/segments/PROJECT/ENVIRONMENT`")
            }
            segments = Dictionary(items.map { ($0["key"]?.string ?? "", $0) }) { first, _ in first }
        } catch {
            throw ImportRefusal(message: "in the file of segments, \(error.message)")
        }
    }

    /// A saved stream event wraps the payload.
    private static func payload(in json: JSON) -> JSON { json["data"]?["flags"] != nil ? json["data"] ?? json : json }

    private static func isAnswers(_ json: JSON) -> Bool {
        let answers = json.members.prefix(5).map(\.value)
        return json["$flagsState"] != nil
            || !answers.isEmpty
                && answers.allSatisfy {
                    $0["version"] ?? $0["flagVersion"] != nil && $0.members.contains { $0.name == "value" }
                }
    }

    private static func items(of reply: JSON) throws(ImportRefusal) -> [JSON] {
        let (items, total) = (reply.elements(of: "items"), reply["totalCount"]?.integer)
        guard items.count >= total ?? 0, total != nil || reply["_links"]?["next"] ?? reply["_links"]?["prev"] == nil
        else {
            throw Vendor.launchDarkly.refusal(
                of: "one page of a paged reply, with \(items.count) of \(total.map(String.init) ?? "its") items")
        }
        return items
    }

    private mutating func read(payload: JSON) throws(ImportRefusal) {
        for member in payload["flags"]?.members ?? [] where member.value["deleted"]?.truth != true {
            guard member.value["variations"]?.kind == .list, let flag = member.value.fields else {
                throw Vendor.launchDarkly.refusal(
                    of: "a file in which the flag \(member.name.quoted) has no `variations`")
            }
            flags.append(
                Flag(
                    key: member.name, details: flag, targeting: flag,
                    variations: flag.elements(of: "variations").map { (nil, $0.unlessNull) }))
        }
        let fixed = JSON(["on": true, "fallthrough": ["variation": 0]])
        flags += (payload["flagValues"]?.members ?? []).map {
            Flag(key: $0.name, details: fixed, targeting: fixed, variations: [(nil, $0.value.unlessNull)])
        }
        segments = payload["segments"].map {
            Dictionary($0.members.filter { $0.value["deleted"]?.truth != true }.map { ($0.name, $0.value) }) {
                first, _ in first
            }
        }
    }

    private mutating func read(items: [JSON], environment chosen: String?) throws(ImportRefusal) {
        let items = items.compactMap(\.fields)
        guard items.allSatisfy({ $0["variations"]?.kind == .list }) else {
            throw Vendor.launchDarkly.refusal(of: "a reply that lists something other than flags")
        }
        let environment = try ImportOptions.environment(
            chosen, among: Set(items.flatMap { $0["environments"]?.members.map(\.name) ?? [] }))
        for item in items where item["archived"]?.truth != true {
            guard let targeting = environment.flatMap({ item["environments"]?[$0]?.fields }),
                targeting["fallthrough"] != nil
            else {
                throw Vendor.launchDarkly.refusal(
                    of: "a summary without rules, as the REST API gives without `env=ENVIRONMENT&summary=0`")
            }
            let variations = item.elements(of: "variations").map { ($0["name"]?.nonEmptyText, $0["value"]) }
            flags.append(
                Flag(key: item["key"]?.string ?? "", details: item, targeting: targeting, variations: variations))
        }
    }
}
