import Foundation
import WigwagAuthoring
import WigwagDomain
import WigwagFormat
import WigwagPrimitives

extension FirebaseTemplate {
    /// Whether a file is XML or a binary property list.
    static func isMarkup(_ data: Data) -> Bool {
        // Find the first visible ASCII character, which works in any encoding.
        data.first { (0x21...0x7e).contains($0) } == UInt8(ascii: "<") || data.starts(with: "bplist".utf8)
    }

    /// Whether this is a template, or a defaults file as Firebase writes one, with every value as text.
    static func recognises(_ json: JSON) -> Bool {
        isTemplate(json["result"] ?? json)
            || !json.members.isEmpty && json.members.allSatisfy { $0.value.kind == .string }
    }

    /// Reads a template, or a defaults file in JSON, plist or XML.
    init(_ data: Data) throws(ImportRefusal) {
        guard data.count <= DocumentLimits.bytes else { throw ImportRefusal(message: "the file is larger than 16 MiB") }
        if Self.isMarkup(data) {
            guard !Self.isNestedTooDeep(data) else { throw ImportRefusal(message: "the file is nested too deep") }
            let defaults = if let plist = Self.plistDefaults(data) { plist } else { try XMLDefaults.read(data) }
            if let foreign = ForeignFile(keys: Set(defaults.map(\.key))) { throw Self.refusal(of: foreign.name) }
            self.init(defaults: defaults)
            return
        }
        let json = try JSON(export: data)
        if let vendor = Vendor(recognising: json), [.launchDarkly, .unleash, .growthBook].contains(ForeignFile(json)) {
            throw ImportRefusal(
                message:
                    "this is \(ForeignFile(json)?.name ?? ""), and not a Remote Config template; import it as `\(vendor.rawValue)`"
            )
        }
        if let foreign = ForeignFile(json), foreign != .firebaseTemplate {
            let reply = (json["error"]?["message"] ?? json["error"])?.string.map { " (\"\($0.prefix(200))\")" }
            throw Self.refusal(of: foreign.name + (foreign == .errorReply ? reply ?? "" : ""))
        }
        if json.isWigwagDocument { throw .wigwagDocument }
        // `firebase remoteconfig:get --json` wraps the template.
        if json["status"]?.string == "success", let result = json["result"], Self.isTemplate(result) {
            try self.init(template: result)
        } else if Self.isTemplate(json) {
            try self.init(template: json)
        } else {
            self.init(
                defaults: json.distinctMembers.map { ($0.name, $0.value.value.map(Value.init) ?? Self.unrepresentable) }
            )
        }
    }

    private static func refusal(of kind: String) -> ImportRefusal {
        Vendor.firebase.refusal(of: "\(kind), and not a Remote Config template")
    }

    private static let unrepresentable = Value.unsupported(
        Obstacle(cause: "JSON can't hold its value", advice: "write the value by hand"))

    private init(defaults: [(key: String, value: Value)]) {
        var byKey: [String: Parameter] = [:]
        for (key, value) in defaults {
            if byKey[key] == nil {
                byKey[key] = Parameter(key: key, defaultValue: value)
            } else {
                byKey[key]?.obstacles.append(
                    Obstacle(cause: "the file gives it a second value", advice: "check that the first is the right one")
                )
            }
        }
        self.init(parameters: byKey.values.sorted { $0.key < $1.key }, isDefaultsFile: true)
    }

    /// Foundation reads an XML property list by recursion with no limit, so a deep one would overflow the stack.
    private static func isNestedTooDeep(_ data: Data) -> Bool {
        guard !data.starts(with: "bplist".utf8) else { return false }
        var depth = 0
        // Without its zero bytes, a tag in UTF-16 reads as it does in UTF-8.
        let bytes = [UInt8](data).filter { $0 != 0 }
        for piece in bytes.split(separator: UInt8(ascii: "<")) {
            let tag = piece.prefix { $0 != UInt8(ascii: ">") }
            if tag.starts(with: "/array".utf8) || tag.starts(with: "/dict".utf8) {
                depth = max(depth - 1, 0)
            } else if tag.starts(with: "array".utf8) || tag.starts(with: "dict".utf8), tag.last != UInt8(ascii: "/") {
                depth += 1
                if depth > 128 { return true }
            }
        }
        return false
    }

    private static func plistDefaults(_ data: Data) -> [(key: String, value: Value)]? {
        struct Item: Decodable {
            let value: Value

            init(from decoder: any Decoder) throws {
                let container = try decoder.singleValueContainer()
                let json = try? container.decode(FlagValue.self)
                let text = (try? container.decode(Date.self)).map(Timestamp.text)
                value =
                    json.flatMap { $0.isStorable ? Value($0) : nil } ?? text.map(Value.text)
                    ?? Self.lost(container)
            }

            private static func lost(_ container: any SingleValueDecodingContainer) -> Value {
                guard
                    case .failure(DecodingError.dataCorrupted) = Result(catching: { try container.decode(String.self) })
                else { return FirebaseTemplate.unrepresentable }
                return .unsupported(
                    Obstacle(cause: "its text is not UTF-8", advice: "save the file as UTF-8"))
            }
        }
        let list = try? PropertyListDecoder().decode([String: Item].self, from: withSafeIntegers(data))
        return list?.map { ($0, $1.value) }
    }

    /// In an `<integer>`, Foundation traps at any byte above 0xf7. Those become 0xf7, at which it throws instead.
    private static func withSafeIntegers(_ data: Data) -> Data {
        guard !data.starts(with: "bplist".utf8) else { return data }
        var bytes = [UInt8](data)
        var position = 0
        while let tag = bytes[position...].firstRange(of: "<integer".utf8),
            let start = bytes[tag.upperBound...].firstIndex(of: UInt8(ascii: ">"))
        {
            position = bytes[start...].firstIndex(of: UInt8(ascii: "<")) ?? bytes.endIndex
            for index in start..<position { bytes[index] = min(bytes[index], 0xf7) }
        }
        return Data(bytes)
    }
}
