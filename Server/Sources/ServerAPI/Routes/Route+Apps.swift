import Foundation
import ServerCore
import ServerHTTP
@_spi(Server) import WigwagAuthoring
import WigwagDomain

extension Route {
    static let forApps = [
        Route(method: "GET", pattern: "/v1/flags", role: .client, parameters: nil, handler: .quick(download)),
        Route(
            method: "GET", pattern: "/v1/stream", role: .client, parameters: nil,
            handler: .quick { try $0.api.served.subscribe($0.token, to: $0.release.head.environment) }),
        Route(method: "GET", pattern: "/config/flags", role: .client, parameters: nil, handler: .slow(booleans)),
    ]

    private static func download(_ call: Call) throws -> Reply {
        let release = try call.release
        guard let download = call.served.downloads[release.head.environment] else {
            throw Refusal(.internalError, "the environment has no download")
        }
        return .now(
            call.holds(release.downloadTag) ? download.notModified : call.acceptsGzip ? download.zipped : download.plain
        )
    }

    /// The query is the context.
    private static func booleans(_ call: Call) throws -> Response {
        let release = try call.release
        let context = FlagContext(attributes: call.query.filter { $0.key != "environment" })
        var flags: [String: FlagValue] = [:]
        for answer in try release.document.answers(for: context, at: Date()) {
            if case .bool = answer.value { flags[answer.key] = answer.value }
        }
        let body: FlagValue = [
            "flags": .object(flags), "version": .string(String(release.head.number)),
            "updatedAt": release.head.time.attributeValue,
        ]
        return .tagged(json: body.description, for: call)
    }
}
