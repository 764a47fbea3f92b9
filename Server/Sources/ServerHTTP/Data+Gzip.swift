import CZlib
import Foundation

extension Data {
    /// Nil only if memory ran out.
    package var gzipped: Data? {
        var stream = z_stream()
        // 16 more window bits ask for a gzip wrapper.
        let status = deflateInit2_(
            &stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 15 + 16, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
            Int32(MemoryLayout<z_stream>.size))
        guard status == Z_OK else { return nil }
        defer { deflateEnd(&stream) }
        var output = Data(count: Int(deflateBound(&stream, UInt(count))))
        let result = withUnsafeBytes { input in
            output.withUnsafeMutableBytes { output in
                stream.next_in = UnsafeMutablePointer(mutating: input.bindMemory(to: UInt8.self).baseAddress)
                stream.next_out = output.bindMemory(to: UInt8.self).baseAddress
                (stream.avail_in, stream.avail_out) = (UInt32(input.count), UInt32(output.count))
                return deflate(&stream, Z_FINISH)
            }
        }
        return result == Z_STREAM_END ? output.prefix(Int(stream.total_out)) : nil
    }
}
