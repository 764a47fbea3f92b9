import Counters
import Foundation

/// Counts instructions with Callgrind, which gives the same figure however busy the machine is.
enum Instructions {
    static let option = "--count"

    /// In the run under Callgrind: each contender's batch, once to warm up and once counted.
    static func perform(_ races: [Race]) {
        for var batch in races.filter(\.isCounted).flatMap({ [$0.wigwag.batch, $0.baseline.batch] }) {
            _ = batch()
            withUnsafeMutablePointer(to: &batch) {
                counted_call({ _ = $0?.assumingMemoryBound(to: (() -> Int).self).pointee() }, $0)
            }
        }
    }

    /// Starts that run with the same `arguments`, and reads one file for each batch.
    static func count(_ races: inout [Race], arguments: [String], in folder: URL) throws {
        let output = folder.appending(path: "callgrind").path
        let callgrind = [
            "valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=counted_call", "--dump-after=counted_call",
            "--callgrind-out-file=\(output)",
        ]
        _ = try runSelf([option] + arguments, under: callgrind)
        var number = 0
        func next(for contender: Contender) throws -> Double {
            number += 1
            let lines = try String(contentsOfFile: "\(output).\(number)", encoding: .utf8).split(separator: "\n")
            guard let total = lines.last(where: { $0.hasPrefix("totals: ") }).flatMap({ Double($0.dropFirst(8)) }),
                total > 0
            else { throw BenchmarkError("Callgrind counted nothing") }
            return total / Double(contender.operations)
        }
        for index in races.indices where races[index].isCounted {
            races[index].wigwag.instructions = try next(for: races[index].wigwag)
            races[index].baseline.instructions = try next(for: races[index].baseline)
        }
    }
}
