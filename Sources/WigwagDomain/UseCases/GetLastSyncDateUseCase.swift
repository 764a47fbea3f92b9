import Foundation

/// Gives when the source last sent or confirmed the document.
package struct GetLastSyncDateUseCase: Sendable {
    private let repository: any FeatureFlagRepository

    package init(repository: any FeatureFlagRepository) {
        self.repository = repository
    }

    package func execute() async -> Result<Date?, FeatureFlagError> {
        .success(await repository.lastSyncDate)
    }
}
