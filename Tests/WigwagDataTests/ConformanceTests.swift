import Foundation
import TestSupport
import Testing
import WigwagDomain

@testable import WigwagData

struct ConformanceTests {
    @Test(arguments: try ConformanceCase.all())
    func givesTheRequiredAnswersFromJSONAndFromTheCache(_ item: ConformanceCase) throws {
        let data = Data(item.document.description.utf8)
        #expect(!item.checks.isEmpty)
        for document in try [
            DocumentReading(data).document, CompiledDocument(parsed: Outline(document: data)).document,
        ] {
            for check in item.checks {
                let answer = try document.answer(
                    at: #require(document.position(ofKey: check.flag)),
                    for: Subject(FlagContext(attributes: check.context)),
                    at: #require(Timestamp.parse(check.at))
                )
                #expect(
                    ConformanceCase.Expected(
                        value: answer.value, reason: answer.reason.rawValue, variant: answer.variant) == check.expect,
                    "\(check)")
            }
        }
    }
}
