import Foundation
import WigwagPrimitives

#if canImport(FoundationXML)
import FoundationXML
#endif

/// Android's defaults: `entry` elements, each with a `key` and a `value`, under a root of any name.
final class XMLDefaults: NSObject, XMLParserDelegate {
    /// libxml2 numbers its errors of input and of character encodings from here, above all its errors of syntax.
    private static let firstInputErrorCode = 1500

    private var path: [String] = []
    private var fields: [String: String] = [:]
    private var entries: [(key: String, value: FirebaseTemplate.Value)] = []
    private var fault: String?

    static func read(_ data: Data) throws(ImportRefusal) -> [(key: String, value: FirebaseTemplate.Value)] {
        try refuseUnreadableTags(in: data)
        let (parser, reader) = (XMLParser(data: data), XMLDefaults())
        parser.delegate = reader
        guard parser.parse(), parser.parserError == nil, reader.path.isEmpty else {
            throw .init(
                message:
                    "line \(parser.lineNumber): the file is not valid XML; look for an unclosed tag, a bare & or <, or text that is not saved as UTF-8"
            )
        }
        if let fault = reader.fault { throw .init(message: fault) }
        return reader.entries
    }

    /// Refuses tags that are valid XML, but that the parser can't be given. On Linux it drops the text of an entity, and can crash
    /// at the others.
    private static func refuseUnreadableTags(in data: Data) throws(ImportRefusal) {
        // Broken UTF-16 is not decoded, but its tags can be found without its zero bytes.
        let text = [UInt8](JSONSource.utf8(data)).filter { $0 != 0 }
        var rest = text[...]
        while let start = rest.firstIndex(of: UInt8(ascii: "<")) {
            rest = rest[(start + 1)...]
            guard rest.first == UInt8(ascii: "!") || rest.first == UInt8(ascii: "?") else { continue }
            let word = rest.prefix { $0 > UInt8(ascii: " ") && $0 != UInt8(ascii: ">") && $0 != UInt8(ascii: "<") }
            let name = String(decoding: word, as: UTF8.self)
            guard ["!ENTITY", "!ATTLIST", "!NOTATION"].contains(name) || name.hasPrefix("?") && name.hasSuffix("?")
            else {
                rest = skippingText(ofTag: rest)
                continue
            }
            let line = text[..<start].count { $0 == UInt8(ascii: "\n") } + 1
            let tag = name.hasPrefix("?") ? "an empty processing instruction" : "the declaration <\(name)>"
            throw .init(message: "line \(line): \(tag) can't be read, and a defaults file doesn't need it; remove it")
        }
    }

    /// Skips the part of a tag in which `<` is only text: a comment, CDATA, an instruction, or the quoted names of a DOCTYPE.
    private static func skippingText(ofTag tag: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
        let kinds = [(start: "!--", end: "-->"), (start: "![CDATA[", end: "]]>"), (start: "?", end: "?>")]
        if let kind = kinds.first(where: { tag.starts(with: $0.start.utf8) }) {
            let text = tag.dropFirst(kind.start.utf8.count)
            return text[(text.firstRange(of: kind.end.utf8)?.upperBound ?? text.endIndex)...]
        }
        var rest = tag
        while let mark = rest.firstIndex(where: #""'<>["#.utf8.contains), #""'"#.utf8.contains(tag[mark]) {
            rest = rest[(mark + 1)...].drop { $0 != tag[mark] }.dropFirst()
        }
        return rest
    }

    func parser(
        _ parser: XMLParser, didStartElement name: String, namespaceURI: String?, qualifiedName: String?,
        attributes: [String: String]
    ) {
        path.append(name)
        switch (path.count, name) {
        case (1, _): break
        case (2, "entry"): fields = [:]
        case (3, "key"), (3, "value"): fields[name] = ""
        default:
            note(
                path[0] == "plist"
                    ? "the property list is not a dictionary of keys and values, or is not saved as UTF-8"
                    : "a defaults file has no <\(name)> there", parser)
        }
    }

    func parser(_ parser: XMLParser, foundCharacters text: String) {
        if path.count == 3 { fields[path[2]]? += text }
    }

    func parser(_ parser: XMLParser, foundCDATA data: Data) {
        self.parser(parser, foundCharacters: String(decoding: data, as: UTF8.self))
    }

    func parser(_ parser: XMLParser, didEndElement name: String, namespaceURI: String?, qualifiedName: String?) {
        defer { _ = path.popLast() }
        guard path.count == 2, name == "entry" else { return }
        guard let key = fields["key"], let value = fields["value"] else {
            return note("an <entry> needs a <key> and a <value>", parser)
        }
        entries.append((key.trimmingCharacters(in: .whitespacesAndNewlines), .text(value)))
    }

    /// On Linux the parser would go on after an error, and crash at a name that isn't UTF-8. An error in decoding the bytes
    /// must not stop it, though, because stopping frees the buffer that the decoder is still using.
    func parser(_ parser: XMLParser, parseErrorOccurred error: any Error) {
        if (error as NSError).code < Self.firstInputErrorCode { parser.abortParsing() }
    }

    private func note(_ message: String, _ parser: XMLParser) {
        fault = fault ?? "line \(parser.lineNumber): \(message)"
    }
}
