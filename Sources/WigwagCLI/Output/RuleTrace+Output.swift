import WigwagDomain

extension RuleTrace {
    var sentence: String {
        let rule = "rule \(index + 1)" + (name.map { " \"\($0)\"" } ?? "")
        let clause = clauseIndex.map { "clause \($0 + 1), \(self.clause ?? "")," }
        let finding = finding ?? ""
        return switch outcome {
        case .matched: "\(rule): matched"
        case .invalid: "\(rule): can't be understood: \(finding)"
        case .failed: "\(rule): \(clause ?? "it") failed: \(finding)"
        case .untestable: "\(rule): \(clause ?? "its split") can't be tested: \(finding)"
        }
    }
}
