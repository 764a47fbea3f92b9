// For apps that use no container.

extension FeatureFlagsViewModel {
    public convenience init(client: FlagClient, options: FlagUIOptions = FlagUIOptions()) {
        self.init(
            repository: client.repository, strings: options.strings,
            omittedAttributes: options.omittedAttributes)
    }
}

extension OperationalViewModel {
    public convenience init(client: FlagClient, options: FlagUIOptions = FlagUIOptions()) {
        self.init(
            repository: client.repository, keys: options.operationalKeys,
            status: client.operationalStatus(keys: options.operationalKeys), storeURL: options.storeURL,
            strings: options.strings
        )
    }
}
