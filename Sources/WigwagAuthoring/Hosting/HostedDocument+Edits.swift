import Foundation
import WigwagData
import WigwagDomain

/// One change to a hosted document. JSON comes as bytes, so that numbers stay as they were written.
@_spi(Server) public enum HostedEdit: Sendable {
    case replace(Data)
    /// The value is the member `value` of an object.
    case set(String, valueIn: Data)
    case entry(String, Data)
    case kill(String)
    case revive(String)
    case remove(String)
    /// Nil removes it.
    case segment(String, Data?)
    case promote(String, from: HostedDocument)
}

/// What an edit comes to.
@_spi(Server) public struct HostedChange: Sendable {
    /// The next revision, or nil if nothing has changed.
    public let document: HostedDocument?
    public let warnings: [FlagValue]
    public let notes: [String]
}

extension HostedDocument {
    /// Refused if it would add an error.
    public func applying(_ edit: HostedEdit, at now: Date) throws(HostingRefusal) -> HostedChange {
        var editable = try refusing { () throws(EditRefusal) in try EditableDocument(data) }
        let json = try edit.json.map { (data) throws(HostingRefusal) in JSONTree(try SourceText(sent: data)) }
        let result = try refusing { () throws(EditRefusal) in
            switch edit {
            case .replace(let data): try editable.replace(with: data)
            case .set(let key, _):
                guard let value = json?["value"] else {
                    throw EditRefusal("`value` is missing", fix: "send the value that the flag should serve")
                }
                try editable.set(key, to: value)
            case .entry(let key, _): try editable.put(json ?? .list([]), for: key)
            case .kill(let key): try editable.kill(key)
            case .revive(let key): try editable.revive(key)
            case .remove(let key): try editable.remove(key)
            case .segment(let name, _): try editable.put(segment: json, named: name)
            case .promote(let key, let source): try editable.promote(key, from: EditableDocument(source.data))
            }
            return try editable.checked(at: now, against: [])
        }
        guard let result else { return HostedChange(document: nil, warnings: [], notes: editable.notes) }
        let document = try HostedDocument(result.data)
        // In a file, a broken segment is an error only where it is used. Nobody means to publish one.
        if case .segment(let name, _) = edit {
            let defects = document.reading.defects.filter { $0.owner == .segment(name) }
            let errors = defects.map { Problem(.error, $0.message, fix: $0.fix, at: $0.path) }
            guard errors.isEmpty else { throw HostingRefusal(EditRefusal(errors)) }
        }
        return HostedChange(document: document, warnings: result.warnings.map(\.json), notes: editable.notes)
    }

    private func refusing<Value>(_ work: () throws(EditRefusal) -> Value) throws(HostingRefusal) -> Value {
        do {
            return try work()
        } catch {
            throw HostingRefusal(error)
        }
    }
}

extension HostedEdit {
    fileprivate var json: Data? {
        switch self {
        case .set(_, let data), .entry(_, let data): data
        case .segment(_, let data): data
        default: nil
        }
    }
}
