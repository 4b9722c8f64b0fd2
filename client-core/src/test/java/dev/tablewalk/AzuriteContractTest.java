package dev.tablewalk;

import dev.tablewalk.support.Azurite;

class AzuriteContractTest extends Contract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }
}
