import Counters
import Foundation

struct BenchmarkError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}

/// A batch of operations, and the best that it has done.
struct Contender {
    let operations: Int
    /// Returns how many answers were true, which is checked and keeps the work from being optimised away.
    let batch: () -> Int
    let expected: ClosedRange<Int>

    private(set) var nanoseconds = Double.infinity
    private(set) var allocations = Double.infinity
    var instructions: Double?

    init(operations: Int, expecting expected: ClosedRange<Int>, batch: @escaping () -> Int) {
        self.operations = operations
        self.expected = expected
        self.batch = batch
    }

    mutating func run() throws(BenchmarkError) {
        let (allocated, start) = (allocation_count(), DispatchTime.now().uptimeNanoseconds)
        let answer = batch()
        let (end, allocatedAfter) = (DispatchTime.now().uptimeNanoseconds, allocation_count())
        guard expected.contains(answer) else {
            throw BenchmarkError("\(answer) answers were true, and \(expected) should be")
        }
        nanoseconds = min(nanoseconds, Double(end - start) / Double(operations))
        allocations = allocated < 0 ? .nan : min(allocations, Double(allocatedAfter - allocated) / Double(operations))
    }
}

/// Wigwag against a baseline, in alternate rounds so that a busy moment hits both.
struct Race {
    private static let rounds = 40

    let name: String
    var wigwag: Contender
    let baselineName: String
    var baseline: Contender
    let target: Double
    var mayAllocate = true
    /// The counters see one thread only.
    var isCounted = true

    var ratio: Double { baseline.nanoseconds / wigwag.nanoseconds }
    var meetsTarget: Bool { ratio >= target && (mayAllocate || !(wigwag.allocations > 0)) }

    mutating func run() throws(BenchmarkError) {
        for _ in 0..<Self.rounds {
            try wigwag.run()
            try baseline.run()
        }
        // A baseline always allocates here, so a count of none means that the counter isn't in place.
        if baselineName == "Yggdrasil" && baseline.allocations == 0 {
            throw BenchmarkError("allocations are not being counted")
        }
    }

    static let heading = """
        | Measure | Wigwag | Instructions | Allocations | Baseline | Its instructions | Ratio | Target |
        |---|--:|--:|--:|--:|--:|--:|---|
        """

    var row: String {
        func count(_ value: Double?) -> String {
            value.flatMap { isCounted ? Int(exactly: $0.rounded(.up)) : nil }?.formatted() ?? ""
        }
        return Table.row([
            name, Table.time(wigwag.nanoseconds), count(wigwag.instructions), count(wigwag.allocations),
            "\(baselineName), \(Table.time(baseline.nanoseconds))", count(baseline.instructions), Table.ratio(ratio),
            Table.verdict(Table.ratio(target) + (mayAllocate ? "" : ", no allocation"), meetsTarget),
        ])
    }
}

enum Table {
    static func row(_ cells: [String]) -> String { "| \(cells.joined(separator: " | ")) |" }
    static func ratio(_ value: Double) -> String { String(format: "%.1f×", value) }
    static func verdict(_ target: String, _ isMet: Bool) -> String { target + (isMet ? ": met" : ": MISSED") }

    static func time(_ nanoseconds: Double) -> String {
        nanoseconds < 100_000
            ? String(format: nanoseconds < 100 ? "%.1f ns" : "%.0f ns", nanoseconds)
            : String(format: nanoseconds < 1e8 ? "%.2f ms" : "%.0f ms", nanoseconds / 1e6)
    }
}

/// In nanoseconds.
func time(_ work: () async throws -> Void) async rethrows -> Double {
    let start = DispatchTime.now().uptimeNanoseconds
    try await work()
    return Double(DispatchTime.now().uptimeNanoseconds - start)
}

/// Runs this program again, under `wrapper` if there is one, and returns what it prints.
func runSelf(_ arguments: [String], under wrapper: [String] = []) throws -> Data {
    let (process, output) = (Process(), Pipe())
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments = wrapper + [CommandLine.arguments[0]] + arguments
    process.standardOutput = output
    try process.run()
    let data = try output.fileHandleForReading.readToEnd()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else { throw BenchmarkError("\(process.arguments ?? []) failed") }
    return data ?? Data()
}
