package dev.tablewalk.cli;

import dev.tablewalk.support.Azurite;

class AzuriteCommandTest extends CommandContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }
}
