/// Gives the rules that were tried for a flag, and how each went for the current user.
package struct ExplainFeatureFlagUseCase: Sendable {
    private let repository: any FeatureFlagRepository

    package init(repository: any FeatureFlagRepository) {
        self.repository = repository
    }

    package func execute(_ flag: some FlagDeclaration) async -> Result<[RuleTrace], FeatureFlagError> {
        .success(await repository.snapshot.trace(flag))
    }
}
