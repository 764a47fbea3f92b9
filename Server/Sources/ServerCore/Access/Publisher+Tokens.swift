import Foundation

extension Publisher {
    private static let mostTokens = 1000
    /// The author of what the program does by itself.
    private static let program = "wigwag-server"

    /// Gives an empty database its environments and `tokens`, and returns those that it stored.
    package func setUp(with tokens: @Sendable () throws -> [TokenRequest]) throws -> [TokenRequest] {
        try store.writing {
            guard try store.heads().isEmpty else { return [] }
            for name in ["development", "staging", "production"] { _ = try storeEnvironment(name, by: Self.program) }
            let tokens = try tokens()
            for token in tokens { try store.add(token.token(at: store.now(), by: Self.program)) }
            return tokens
        }
    }

    /// Without an author, it is asked for by whoever runs the program.
    package func createToken(_ request: TokenRequest, by author: Token?) throws -> Token {
        guard author?.covers(request.environments) != false else {
            throw Refusal(.forbidden, "a token can't make one that reaches more environments than it does")
        }
        let token = try changing(as: author) {
            for environment in request.environments ?? [] where (try? published.release(environment)) == nil {
                throw Refusal(.badRequest, "there is no environment `\(environment)`")
            }
            guard !published.tokens.values.contains(where: { $0.name == request.name }) else {
                throw Refusal(.conflict, "a token named `\(request.name)` exists already")
            }
            guard published.tokens.count < Self.mostTokens || author == nil else {
                throw Refusal(.conflict, "there can be \(Self.mostTokens) tokens at most; revoke some")
            }
            let token = request.token(at: try store.now(), by: author?.name ?? Self.program)
            try store.add(token)
            return token
        }
        update { $0.tokens[token.digest] = token }
        log.write(.info, "token_created", ["name": .string(token.name), "author": .string(token.createdBy)])
        return token
    }

    package func revokeToken(named name: String, by author: Token) throws -> Token {
        let token = try changing(as: author) {
            let tokens = published.tokens.values
            guard let token = tokens.first(where: { $0.name == name && author.covers($0.environments) }) else {
                throw Refusal(.notFound, "there is no token of that name")
            }
            guard !token.isUnlimitedAdmin || tokens.count(where: \.isUnlimitedAdmin) > 1 else {
                throw Refusal(.conflict, "this is the last admin token for all environments; make another first")
            }
            try store.revoke(token, at: store.now(), by: author.name)
            return token
        }
        update { $0.tokens[token.digest] = nil }
        log.write(.info, "token_revoked", ["name": .string(token.name), "author": .string(author.name)])
        return token
    }
}
