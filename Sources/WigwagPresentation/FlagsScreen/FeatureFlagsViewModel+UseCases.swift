extension FeatureFlagsViewModel {
    /// Everything that the flags screen can do.
    struct UseCases: Sendable {
        let getAll: GetAllFeatureFlagsUseCase
        let lastSyncDate: GetLastSyncDateUseCase
        let observe: ObserveFeatureFlagsUseCase
        let sync: SyncFeatureFlagsUseCase
        let setOverride: SetFlagOverrideUseCase
        let clearOverrides: ClearFlagOverridesUseCase
        let explain: ExplainFeatureFlagUseCase
        let exportReport: ExportDeviceReportUseCase

        init(repository: any FeatureFlagRepository) {
            getAll = .init(repository: repository)
            lastSyncDate = .init(repository: repository)
            observe = .init(repository: repository)
            sync = .init(repository: repository)
            setOverride = .init(repository: repository)
            clearOverrides = .init(repository: repository)
            explain = .init(repository: repository)
            exportReport = .init(repository: repository)
        }
    }
}
