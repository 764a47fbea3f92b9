import Foundation
import ServerCore
import ServerHTTP
@_spi(Server) import WigwagAuthoring
import WigwagDomain

/// The OpenFeature Remote Evaluation Protocol.
extension Route {
    static let ofrep = [
        Route(
            method: "POST", pattern: "/ofrep/v1/evaluate/flags", role: .client, parameters: nil,
            handler: .slow { try evaluate(nil, $0) }),
        // Some providers don't escape a slash in a key.
        Route(
            method: "POST", pattern: "/ofrep/v1/evaluate/flags/{key...}", role: .client, parameters: nil,
            handler: .slow { try evaluate($0["key"], $0) }),
    ]

    private static func evaluate(_ key: String?, _ call: Call) throws -> Response {
        let release = try call.release
        var code = "PARSE_ERROR"
        do {
            let fields = try Fields(call.body, known: nil)
            code = "INVALID_CONTEXT"
            let context = try context(fields.required("context", Fields.object))
            code = "FLAG_NOT_FOUND"
            let results = try release.document.answers(of: key, for: context, at: Date()).map(\.ofrep).joined(
                separator: ",")
            guard key == nil else {
                return Response(200, headers: Headers.json + Headers.anyOrigin, body: Data(results.utf8))
            }
            return .tagged(
                json: #"{"flags":[\#(results)],"metadata":{"version":"\#(release.head.number)"}}"#, for: call)
        } catch {
            let refusal = Refusal(error)
            var members: [String: FlagValue] = ["errorCode": .string(code), "errorDetails": .string(refusal.message)]
            members["key"] = key.map(FlagValue.string)
            return .refusing(refusal, adding: members, headers: Headers.anyOrigin)
        }
    }

    private static func context(_ attributes: [String: FlagValue]) throws -> FlagContext {
        var attributes = attributes
        switch attributes["targetingKey"] {
        case nil, .null, .string(""): break
        case .string, .int: attributes["userID"] = attributes["targetingKey"]
        default: throw Refusal(.badRequest, "`targetingKey` must be text")
        }
        return FlagContext(attributes: attributes)
    }
}

extension HostedAnswer {
    private static let reasons: [EvaluationReason: String] = [
        .killed: "DISABLED", .rule: "TARGETING_MATCH", .split: "SPLIT", .fallthrough: "STATIC",
    ]

    /// Written by hand, since an encoder turns `2.0` into `2`, which providers refuse for a float flag.
    /// Some also refuse an answer without a `variant`.
    fileprivate var ofrep: String {
        let variant = FlagValue.string(origin ?? (reason == .killed ? "killed" : "default"))
        let member =
            switch value {
            case nil: ""
            case .int(let whole) where kind == .number: #","value":\#(whole).0"#
            case let value?: #","value":\#(value)"#
            }
        return
            #"{"key":\#(FlagValue.string(key))\#(member),"reason":"\#(Self.reasons[reason] ?? "UNKNOWN")","variant":\#(variant)}"#
    }
}
