import Foundation
import ServerCore
import ServerHTTP
@_spi(Server) import WigwagAuthoring
import WigwagDomain

/// What an editor can change. Each route only says which edit is meant.
extension Route {
    private typealias Meaning = (edit: HostedEdit, action: Proposal.Action)

    static let writing = [
        editing("PUT", "/document", parameters: ["push"]) { call in
            guard call.ifMatch != nil else {
                throw Refusal(
                    .preconditionRequired,
                    "`If-Match` is needed: the document's ETag, or * to replace whatever is there")
            }
            return (.replace(call.body), try call.isOn("push") ? .push : .replace)
        },
        editing("PUT", "/flags/{key}") { call in
            if let key = try Fields(call.body, known: ["key", "value"]).text("key"), key != call["key"] {
                throw Refusal(.badRequest, "the body's `key` is not the one in the path")
            }
            return (.set(call["key"], valueIn: call.body), .set)
        },
        bodiless("DELETE", "/flags/{key}") { (.remove($0["key"]), .remove) },
        editing("PUT", "/flags/{key}/entry") { (.entry($0["key"], $0.body), .entry) },
        bodiless("POST", "/flags/{key}/kill") { (.kill($0["key"]), .kill) },
        bodiless("POST", "/flags/{key}/revive") { (.revive($0["key"]), .revive) },
        editing("POST", "/flags/{key}/promote") { call in
            let fields = try Fields(call.body, known: ["from", "revision"])
            let source = try call.release(fields.required("from", Fields.text))
            let document = try await call.document(of: source, at: fields.number("revision") ?? source.head.number)
            return (.promote(call["key"], from: document), .promote)
        },
        editing("PUT", "/segments/{name}") { (.segment($0["name"], $0.body), .segment) },
        bodiless("DELETE", "/segments/{name}") { (.segment($0["name"], nil), .segment) },
        editing("POST", "/rollback") { call in
            let revision = try Fields(call.body, known: ["revision"]).required("revision", Fields.number)
            return (.replace(try await call.api.archive.document(of: call["env"], revision: revision)), .rollback)
        },
        Route(
            method: "POST", pattern: "/api/v1/environments", role: .admin,
            handler: .slow { call in
                let name = try Fields(call.body, known: ["name"]).required("name", Fields.text)
                return .json(try await call.api.publisher.createEnvironment(name, by: call.token).summary, status: 201)
            }),
    ]

    private static func editing(
        _ method: String, _ path: String, parameters: [String] = [],
        _ meaning: @escaping @Sendable (Call) async throws -> Meaning
    ) -> Route {
        Route(
            method: method, pattern: environment + path, role: .editor, parameters: ["reason", "dryRun"] + parameters,
            bodyLimit: method == "PUT" ? HostedDocument.maximumSize : smallBody,
            handler: .slow { try await publish(meaning($0), for: $0) })
    }

    /// A `dryRun` that was put in the body must not be passed over.
    private static func bodiless(_ method: String, _ path: String, _ meaning: @escaping @Sendable (Call) -> Meaning)
        -> Route
    {
        editing(method, path) { call in
            if !call.body.isEmpty { _ = try Fields(call.body, known: []) }
            return meaning(call)
        }
    }

    private static func publish(_ meaning: Meaning, for call: Call) async throws -> Response {
        let precondition: Proposal.Precondition =
            call.ifMatch.map { $0 == "*" ? .forced : .tags(HeaderList.tags($0)) } ?? .none
        let outcome = try await call.api.publisher.publish(
            Proposal(
                meaning.edit, as: meaning.action, in: call["env"], by: call.token, reason: call.query["reason"] ?? "",
                precondition: precondition, isDryRun: call.isOn("dryRun")))
        let body: FlagValue = [
            "environment": .string(call["env"]), "revision": .int(outcome.revision),
            "changed": .bool(outcome.change.document != nil), "changes": .array(outcome.changes),
            "warnings": .array(outcome.change.warnings), "notes": outcome.change.notes.attributeValue,
        ]
        return .json(body, headers: ["ETag": outcome.release.tag])
    }
}
