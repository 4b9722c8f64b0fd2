package dev.tablewalk.mapper;

import dev.tablewalk.support.Azurite;

class AzuriteSharedTableTest extends SharedTableContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }
}
