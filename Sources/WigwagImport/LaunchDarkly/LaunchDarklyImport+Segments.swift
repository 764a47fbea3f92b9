import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension LaunchDarklyImport {
    private static let deepestSegments = 16

    /// Nil if the clause is malformed, which LaunchDarkly answers with the app's default.
    mutating func condition(ofClause json: JSON) -> Condition? {
        guard json["op"]?.string == "segmentMatch" else {
            if json["negate"]?.truth == true {
                draft.note(
                    "A negated clause no longer matches an empty list, or a value that it can't read, such as a malformed version. Give the app `[\"\"]` for an empty list."
                )
            }
            return LaunchDarklyClause(json).map { clause in
                .attempting { () throws(Obstacle) in try clause.condition(naming: &draft.attributes) }
            }
        }
        let members = Condition.any(json.elements(of: "values").compactMap(\.string).map { segment(named: $0) })
        return json["negate"]?.truth == true ? !members : members
    }

    mutating func segment(named key: String) -> Condition {
        if let known = translatedSegments[key] { return known }
        guard let segments = export.segments else {
            return .unknown(
                Obstacle(
                    cause: "the segment `\(key)` is not in the file",
                    advice: "give the reply that lists the segments with --segments, or import the SDK's payload"))
        }
        guard let segment = segments[key]?.fields else { return .never }
        guard !openSegments.contains(key), openSegments.count < Self.deepestSegments else {
            return .unknown(
                Obstacle(
                    cause: "its segments loop, or are nested more than \(Self.deepestSegments) deep",
                    advice: "flatten them"))
        }
        openSegments.append(key)
        let condition = Condition.named(
            key, .attempting { () throws(Obstacle) in try members(of: segment, named: key) })
        openSegments.removeLast()
        translatedSegments[key] = condition
        return condition
    }

    /// Being included beats being excluded, which beats the rules.
    private mutating func members(of segment: JSON, named key: String) throws(Obstacle) -> Condition {
        guard segment["unbounded"]?.truth != true else {
            throw Obstacle(
                cause: "the members of a big or synced segment are not in the file",
                advice: "export them as CSV, add them with `wigwag segment add --from`, and write the rule")
        }
        func lists(_ name: String) -> [(key: LaunchDarklyAttribute, values: [JSON])] {
            [(LaunchDarklyAttribute(keyOf: nil), segment.elements(of: name))]
                + segment.elements(of: name + "Contexts").map {
                    (LaunchDarklyAttribute(keyOf: $0["contextKind"]), $0.elements(of: "values"))
                }
        }
        var alternatives: [Condition] = []
        for list in lists("included") where !list.values.isEmpty {
            alternatives.append(try listed(list.values, under: list.key))
        }
        for rule in segment.elements(of: "rules") {
            var parts = rule.elements(of: "clauses").map {
                condition(ofClause: $0) ?? .unknown(.malformed("a clause's attribute"))
            }
            var kinds = Set(
                rule.elements(of: "clauses").compactMap(LaunchDarklyClause.init).filter {
                    $0.attribute.path != [LaunchDarklyAttribute.kinds]
                }.map(\.attribute.kind))
            if let weight = rule["weight"] {
                parts.append(try share(weight, of: rule, salt: "\(key).\(segment["salt"]?.string ?? "")"))
                kinds.insert(LaunchDarklyAttribute(keyOf: rule["rolloutContextKind"]).kind)
            }
            for list in lists("excluded") where !list.values.isEmpty {
                // A rule that tests a kind of context matches only users who have its key, so `not` is then exact.
                let excluded = try listed(list.values, under: list.key)
                parts.append(
                    kinds.contains(list.key.kind)
                        ? excluded.failing(having: try list.key.name(in: &draft.attributes)) : !excluded)
            }
            alternatives.append(.all(parts))
        }
        return .any(alternatives)
    }

    mutating func listed(_ keys: [JSON], under attribute: LaunchDarklyAttribute) throws(Obstacle) -> Condition {
        .text(try attribute.name(in: &draft.attributes), .in, keys.filter { $0.string != nil })
    }

    /// A context of the right kind that lacks the `bucketBy` attribute is in the first bucket.
    private mutating func share(_ weight: JSON, of rule: JSON, salt: String) throws(Obstacle) -> Condition {
        guard let weight = weight.integer else { throw .malformed("a rule's weight") }
        let end = min(max(weight, 0), Self.totalWeight) * 10
        let (key, id) = (
            LaunchDarklyAttribute(keyOf: rule["rolloutContextKind"]),
            try Self.id(of: rule, kind: rule["rolloutContextKind"])
        )
        let placing = Placing(scheme: .launchDarkly, salt: salt, attribute: try id.name(in: &draft.attributes))
        guard id != key, end > 0 else { return .percent(0..<end, placing) }
        let rest = end..<Int(Bucketing.everyone.upperBound)
        return .all([
            .has(try key.name(in: &draft.attributes), isText: true), rest.isEmpty ? .always : !.percent(rest, placing),
        ])
    }
}
