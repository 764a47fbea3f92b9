import Foundation
import ServerCore

/// What differs between the two databases. Statements are written once, with `$1` for a parameter.
protocol SQLConnection: AnyObject {
    /// An expression for the whole seconds since 1970.
    var clock: String { get }

    /// Every value travels as text.
    @discardableResult
    func query(_ sql: String, _ parameters: [String?]) throws -> [Row]
    /// Starts a transaction that keeps every other writer out.
    func beginWriting() throws
    func rollBack()
    /// Tidies up after a commit, if it can.
    func settle()
    /// Tells other instances of the transaction, if it commits.
    func announce() throws
}

struct Row {
    let columns: [String?]

    func text(_ index: Int) throws -> String {
        guard let text = columns[index] else { throw Refusal.database("a row is damaged") }
        return text
    }

    func number(_ index: Int) throws -> Int64 {
        guard let number = Int64(try text(index)) else { throw Refusal.database("a row is damaged") }
        return number
    }

    func time(_ index: Int) throws -> Date { Date(timeIntervalSince1970: Double(try number(index))) }

    func json<Value: Decodable>(_ index: Int) throws -> Value {
        guard let value = try? JSONDecoder().decode(Value.self, from: Data((columns[index] ?? "null").utf8)) else {
            throw Refusal.database("a row is damaged")
        }
        return value
    }
}
