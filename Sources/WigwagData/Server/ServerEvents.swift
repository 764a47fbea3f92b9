import Foundation

/// Cuts server-sent events out of a stream, wherever its pieces end. Only their data matters here.
package struct ServerEvents {
    /// Ours are a hundred bytes. More than this is dropped, so that a wrong server can't use up memory.
    private static let longest = 64 * 1024

    private var line: [UInt8] = []
    private var data: [UInt8] = []
    private var previous: UInt8 = 0

    package init() {}

    /// The data of the events that `piece` completes.
    package mutating func take(_ piece: Data) -> [String] {
        var events: [String] = []
        for byte in piece {
            defer { previous = byte }
            if byte == 0x0a && previous == 0x0d { continue }
            if byte != 0x0a && byte != 0x0d {
                if line.count < Self.longest { line.append(byte) }
                continue
            }
            if line.isEmpty && !data.isEmpty {
                events.append(String(decoding: data.dropLast(), as: UTF8.self))
                data = []
            } else if line.starts(with: "data:".utf8) && data.count < Self.longest {
                data += line.dropFirst(line.starts(with: "data: ".utf8) ? 6 : 5) + [0x0a]
            }
            line.removeAll(keepingCapacity: true)
        }
        return events
    }
}
