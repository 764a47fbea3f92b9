import Foundation
import TestSupport
import Testing

/// Each target's folder holds its seeds, and every input that has ever broken it.
struct CorpusTests {
    @Test(arguments: FuzzTarget.allCases)
    func theCorpusBreaksNoPromise(_ target: FuzzTarget) throws {
        let folder = Fixtures.url("fuzzing/\(target)")
        let names = try FileManager.default.contentsOfDirectory(atPath: folder.path)
        #expect(!names.isEmpty)
        for name in names {
            #expect(throws: Never.self, "\(name)") { try target.run(Data(contentsOf: folder.appending(path: name))) }
        }
    }
}
