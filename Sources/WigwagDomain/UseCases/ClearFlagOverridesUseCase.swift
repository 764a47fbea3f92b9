/// Removes every saved override.
package struct ClearFlagOverridesUseCase: Sendable {
    private let repository: any FeatureFlagRepository

    package init(repository: any FeatureFlagRepository) {
        self.repository = repository
    }

    package func execute() async -> Result<Void, FeatureFlagError> {
        await repository.clearOverrides()
    }
}
