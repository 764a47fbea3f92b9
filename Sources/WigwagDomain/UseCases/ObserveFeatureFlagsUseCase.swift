/// Follows the flags as they change.
package struct ObserveFeatureFlagsUseCase: Sendable {
    private let repository: any FeatureFlagRepository

    package init(repository: any FeatureFlagRepository) {
        self.repository = repository
    }

    /// The snapshot for now, then one whenever anything may have changed. A slow reader gets only the latest.
    package func execute() -> AsyncStream<FlagSnapshot> {
        repository.following { ($0, nil) }
    }
}
