package dev.tablewalk.mapper;

import dev.tablewalk.support.Azurite;

class AzuriteIndexTest extends IndexContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }
}
