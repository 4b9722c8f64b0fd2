package dev.tablewalk.mapper;

import dev.tablewalk.support.Azurite;

class AzuriteMappedTest extends MappedContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }
}
