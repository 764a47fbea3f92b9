import Foundation
import TestSupport
import Testing
import WigwagAuthoring
import WigwagFormat
import WigwagImport
import WigwagKit

func imported(_ data: Data, types: [String: ValueKind] = [:]) throws -> ImportResult {
    var options = ImportOptions(vendor: .firebase)
    options.types = types
    return try ImportResult(data, options: options)
}

extension ImportResult {
    /// What each flag gives a context, with `null` for none.
    func values(for context: FlagContext? = nil) throws -> [String: FlagValue] {
        let document = try Document(Data(text.utf8)).flags
        return Dictionary(
            uniqueKeysWithValues: document.entries.enumerated().map { position, entry in
                let answer =
                    context.map { document.answer(at: position, for: Subject($0), at: Date()) } ?? entry.otherwise
                return (entry.key, answer.value ?? .null)
            }
        )
    }
}

struct FirebaseImportTests {
    static let template = """
        {"conditions": [
          {"name": "z: Mexico 100%", "expression": "device.country in ['mx']"}, {"name": "fans", "expression": "app.audiences.inAtLeastOne(['Fans'])"},
          {"name": "a pro", "expression": "app.userProperty['plan'].exactlyMatches(['pro'])"}, {"name": "unused", "expression": "???"}],
         "parameterGroups": {"Lists": {"parameters": {"title": {}, "size": {
            "description": "Rows on a \\"page\\"", "valueType": "NUMBER", "defaultValue": {"value": "20"},
            "conditionalValues": {"a pro": {"value": "50"}, "fans": {"value": "70"}, "z: Mexico 100%": {"useInAppDefault": true}}}}}},
         "parameters": {"title": {"valueType": "STRING", "defaultValue": {"value": "true"}},
            "banner": {"valueType": "JSON", "defaultValue": {"useInAppDefault": true}, "conditionalValues": {"a pro": {"value": "{\\"value\\": 1, \\"a\\": []}"}}}}}
        """

    @Test func aTemplateKeepsItsTypesDescriptionsNamesAndPrecedence() throws {
        let result = try imported(Data(Self.template.utf8))
        #expect(
            result.text == """
                {
                  "schema": 1,
                  "segments": {
                    "a pro": [
                      {"when": [{"attribute": "plan", "in": ["pro"]}]}
                    ],
                    "z: Mexico 100%": [
                      {"when": [{"attribute": "region", "in": ["mx"]}]}
                    ]
                  },
                  "flags": [
                    {"flag": "banner", "type": "json", "rules": [
                      {"name": "a pro", "when": [{"segment": "a pro"}], "value": {"a": [], "value": 1}}
                    ]},
                    {"flag": "size", "type": "integer", "description": "Rows on a \\"page\\"", "value": 20, "rules": [
                      {"name": "z: Mexico 100%", "when": [{"segment": "z: Mexico 100%"}]},
                      {"name": "a pro", "when": [{"segment": "a pro"}], "value": 50}
                    ]},
                    {"flag": "title", "type": "string", "value": "true"}
                  ]
                }

                """
        )
        let contexts = [
            FlagContext(), FlagContext(attributes: ["plan": "pro"]),
            FlagContext(attributes: ["plan": "pro", "region": "MX"]),
        ]
        #expect(try contexts.map { try result.values(for: $0)["size"] } == [20, 50, .null])
        #expect(
            result.losses.map { "\($0.flag): \($0.what)" } == [
                #"size: its value for "fans" is left out: it tests an Analytics audience"#
            ])
        #expect(
            result.guesses.isEmpty
                && result.notes == [
                    "`title` stays text. If the app declares it as boolean, add --type title=boolean.",
                    "The app must put these attributes in its context: plan.",
                ])
    }

    @Test func whatWouldChangeInSilenceIsListed() throws {
        let template = """
            {"status": "success", "result": {"conditions": [{"name": "c", "expression": "app.userProperty['region'].contains(['emea'])"}],
             "parameters": {"a": {"conditionalValues": {"c": {"value": "x"}}}, "b": {"defaultValue": {"value": "[12345678901234567890]"}}}}}
            """
        let losses = try imported(Data(template.utf8)).losses
        #expect(
            losses.map(\.flag) == ["a", "b"] && losses[0].what.contains("`region`")
                && losses[1].what.contains("digits"))
        #expect(throws: ImportRefusal.self) {
            try imported(Data(#"{"version": {"major": 1}, "a": "x"}"#.utf8))
        }
    }

    @Test func textBecomesAnotherTypeOnlyIfItReadsBackExactly() throws {
        let texts = ["2.10", "007", "1.0", "TRUE", "1e3", " 5", "-0", "null", "\"a\"", "{", "", "99999999999999999999"]
        let typed: [String: FlagValue] = ["true": true, "-12": -12, "2.5": 2.5, "[1, 2]": [1, 2]]
        let file = FlagValue.object(
            Dictionary(uniqueKeysWithValues: (texts + typed.keys).map { ("k\($0)", .string($0)) }))
        let result = try imported(Data(file.description.utf8))
        #expect(
            try result.values()
                == Dictionary(
                    uniqueKeysWithValues: texts.map { ("k\($0)", .string($0)) } + typed.map { ("k\($0)", $1) }))
        #expect(
            result.guesses.map { "\($0.key) \($0.kind)" } == [
                "k-12 integer", "k2.5 number", "k[1, 2] json", "ktrue boolean",
            ])

        let chosen = try imported(
            Data(file.description.utf8), types: ["k2.5": .string, "k007": .integer, "kTRUE": .boolean, "k{": .json])
        #expect(try ["k2.5", "k007", "kTRUE", "k{"].map { try chosen.values()[$0] } == ["2.5", 7, true, .null])
        #expect(chosen.guesses.count == 3 && chosen.losses.map(\.flag) == ["k{"])
    }

    @Test(arguments: [
        (#"{"rolloutValue": {"value": "1", "percent": "some"}}"#, "c", "rollout"),
        (#"{"experimentValue": {}}"#, "c", "experiment"), (#"{"personalizationValue": {}}"#, "c", "personalization"),
        (#"{"value": "maybe"}"#, "c", "not of type boolean"), ("{}", "c", "not Firebase syntax"),
        (#"{"value": "1"}"#, "gone", "no such condition"), (#"{"value": "1"}"#, "local", "own zone"),
    ])
    func whatCannotBeCarriedOverIsListedAndTheDefaultStays(value: String, condition: String, cause: String) throws {
        let template = """
            {"conditions": [{"name": "c", "expression": "true"}, {"name": "local", "expression": "dateTime >= dateTime('2020-01-01T00:00:00')"}],
             "parameters": {"p": {"valueType": "BOOLEAN", "defaultValue": {"value": "False"}, "conditionalValues": {"\(condition)": \(value)}}}}
            """
        let result = try imported(Data(template.utf8))
        #expect(
            try result.values() == ["p": false]
                && result.losses.map { $0.flag == "p" && $0.what.contains(cause) } == [true])
    }

    @Test(
        arguments: [
            #"{"on": "true", "size": 5, "text": " a < b & é "}"#,
            "<plist version=\"1.0\"><dict><key>on</key><true/><key>size</key><integer>5</integer><key>text</key><string><![CDATA[ a < b & é ]]></string></dict></plist>",
            "<?xml version=\"1.0\"?>\r\n<!-- c --><any><entry><key>on</key><value>true</value></entry><entry><value>5</value><key> size </key></entry>"
                + "<entry><key>text</key><value> a &lt; b <![CDATA[&]]> é </value></entry></any>",
        ], ["", "\u{feff}"])
    func everyFormOfDefaultsGivesTheSameValues(file: String, mark: String) throws {
        #expect(try imported(Data((mark + file).utf8)).values() == ["on": true, "size": 5, "text": " a < b & é "])
    }

    @Test(arguments: [
        ("", "the file is empty"), ("{\n\"a\": 1 2}", "line 2, column 8"), ("[]", "not a JSON object"),
        ("<a><entry>", "not valid XML"), ("<a>x & y</a>", "not valid XML"),
        ("<html><body/></html>", "has no <body>"), ("\n<?name?><a/>", "line 2: an empty processing instruction"),
        ("<?note <!-- ?><?a?><a/>", "an empty processing instruction"),
        (#"<!DOCTYPE a PUBLIC "'" '<!--'><?a?><a/><!-- -->"#, "an empty processing instruction"),
        ("<!DOCTYPE a [<!ATTLIST a b CDATA #IMPLIED>]><a/>", "<!ATTLIST"),
        (#"<!DOCTYPE a [<!ENTITY e "x">]><a><entry><key>k</key><value>&e;</value></entry></a>"#, "<!ENTITY"),
        (
            #"<?xml version="1.0" encoding="Shift_JIS"?><a><entry><key>k</key><value>\#u{80} </value></entry></a>"#,
            "not valid XML"
        ),
        ("<a><entry><key>k</key></entry></a>", "needs a <key> and a <value>"),
        ("<plist><array/></plist>", "not a dictionary"),
        (#"{"parameters": {"a": "text"}}"#, "`a` in `parameters` is text"),
        (#"{"conditions": [{"name": "c", "condition": {"true": {}}}]}"#, "server template"),
    ])
    func aFileThatCannotBeReadIsRefusedWithTheCause(file: String, cause: String) {
        let error = #expect(throws: ImportRefusal.self) { try imported(Data(file.utf8)) }
        #expect(error?.message.contains(cause) == true, "\(error?.message ?? "")")
    }

    @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian])
    func textThatLooksLikeAnUnreadableTagIsImported(encoding: String.Encoding) throws {
        let file =
            "\u{feff}<a><!-- <!ENTITY x 'y'> --><entry><key>k</key><value>Продолжим?<![CDATA[<?a?>]]></value></entry></a>"
        #expect(try imported(#require(file.data(using: encoding))).values() == ["k": "Продолжим?<?a?>"])
        #expect(throws: ImportRefusal.self) { try imported(#require("\u{feff}<?上?><a/>".data(using: encoding))) }
    }

    @Test func aNumberInAPropertyListThatIsNotUTF8IsListedAsLost() throws {
        let file = "<plist><dict><key>a</key><integer>ù5555</integer><key>b</key><true/></dict></plist>"
        #expect(try imported(#require(file.data(using: .isoLatin1))).losses.map(\.flag) == ["a"])
    }

    /// Foundation reads this encoding on Apple's systems, and not on Linux.
    @Test func aPropertyListInLatin1KeepsItsTextOrIsRefusedForItsEncoding() throws {
        let file =
            #"<?xml version="1.0" encoding="ISO-8859-1"?><plist><dict><key>a</key><string>Grüße</string></dict></plist>"#
        do {
            let values = try imported(#require(file.data(using: .isoLatin1))).values()
            #expect(values == ["a": "Grüße"])
        } catch let refusal as ImportRefusal {
            #expect(refusal.message.contains("UTF-8"))
        }
    }

    @Test func textThatIsNotInTheDeclaredEncodingIsBlamedOnThat() throws {
        func saved(_ key: String, _ text: String) throws -> Data {
            let header = #"<?xml version="1.0" encoding="UTF-8"?>"#
            let entries = "<key>\(key)</key><string>\(text)</string><key>b</key><true/>"
            return try #require("\(header)<plist><dict>\(entries)</dict></plist>".data(using: .isoLatin1))
        }
        let lines = try imported(saved("a", "Grüße")).lossLines
        #expect(lines.count == 1 && lines[0].contains("save the file as UTF-8"), "\(lines)")
        let refusal = #expect(throws: ImportRefusal.self) { try imported(saved("für", "x")) }
        #expect(refusal?.message.contains("UTF-8") == true)
    }

    @Test func aDeeplyNestedPropertyListIsRefused() {
        let value = String(repeating: "<array>", count: 200_000) + String(repeating: "</array>", count: 200_000)
        let file = "<plist><dict><key>a</key>\(value)</dict></plist>"
        let error = #expect(throws: ImportRefusal.self) { try imported(Data(file.utf8)) }
        #expect(error?.message.contains("nested too deep") == true)
    }
}

@Suite(
    .enabled(
        if: FileManager.default.fileExists(atPath: Fixtures.firebaseFiles.path), "The public Firebase files are absent")
)
struct PublicFirebaseFileTests {
    static func names(startingWith prefix: String) -> [String] {
        ((try? FileManager.default.contentsOfDirectory(atPath: Fixtures.firebaseFiles.path)) ?? []).filter {
            $0.hasPrefix(prefix)
        }.sorted()
    }

    func data(_ name: String) throws -> Data { try Data(contentsOf: Fixtures.firebaseFiles.appending(path: name)) }

    /// Each default's text, read without the importer.
    func defaults(in name: String) throws -> [String: String] {
        let data = try data(name)
        if name.hasSuffix(".xml") {
            let pairs = String(decoding: data, as: UTF8.self).matches(of: /<key>(.*)<\/key>\s*<value>(.*)<\/value>/)
            return Dictionary(uniqueKeysWithValues: pairs.map { (String($0.1), String($0.2)) })
        }
        let file =
            try name.hasSuffix(".plist")
            ? PropertyListDecoder().decode([String: FlagValue].self, from: data)
            : JSONDecoder().decode([String: FlagValue].self, from: data)
        guard name.hasPrefix("template") else { return file.mapValues { $0.string ?? $0.description } }
        func members(_ value: FlagValue?) -> [String: FlagValue] {
            if case .object(let members) = value { members } else { [:] }
        }
        let parameters = ([file["parameters"]] + members(file["parameterGroups"]).values.map { $0["parameters"] })
            .flatMap(members)
        return Dictionary(
            uniqueKeysWithValues: parameters.compactMap { key, parameter in
                parameter["defaultValue"]?["value"]?.string.map { (key, $0) }
            })
    }

    @Test(arguments: names(startingWith: "template") + names(startingWith: "defaults"))
    func importsWithNoDefaultLostAndValidates(_ name: String) throws {
        let (result, defaults) = try (imported(data(name)), defaults(in: name))
        let values = try result.values()
        // One template targets the region `uk`, which no device reports.
        let expected = name == "template-admin-java.json" ? [#"no device has the region "uk""#] : []
        #expect(!defaults.isEmpty && Validation(Data(result.text.utf8), at: Date()).problems.map(\.message) == expected)
        for (key, text) in defaults {
            let value = try #require(values[key], "\(key)")
            #expect(value == .string(text) || value == FlagValue(json: text) && value != .null, "\(key)")
        }
    }

    @Test(arguments: ["json", "plist", "xml"])
    func theRecordedTemplateAgreesWithEachOfItsDownloads(_ format: String) throws {
        let template = try imported(data("template-fbrcm.json"))
        #expect(
            try template.flagCount == 35 && template.values() == imported(data("defaults-fbrcm.\(format)")).values())
        #expect(template.losses.map(\.flag) == ["kyc_provider", "show_income_question"])
    }

    @Test func theServerTemplateIsRefusedByName() {
        let error = #expect(throws: ImportRefusal.self) {
            try imported(data("server-template-admin-java.json"))
        }
        #expect(error?.message.contains("server template") == true)
    }
}
