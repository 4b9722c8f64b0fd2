package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.SecureAzurite;
import org.junit.jupiter.api.Test;

class AzuriteCommandTest extends CommandContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }

    @Test
    void aBearerTokenComesFromTheEnvironment() throws Exception {
        SecureAzurite azurite = SecureAzurite.get();
        ProcessBuilder command = Jvm.command(
                azurite.trustOptions(),
                Main.class,
                "import",
                "bearer",
                file("in.csv", "PartitionKey,RowKey\np,r\n").toString(),
                "--create");
        command.environment().put("AZURE_STORAGE_CONNECTION_STRING", "TableEndpoint=" + azurite.endpoint());
        assertFails(Jvm.run(command), "TABLEWALK_BEARER_TOKEN");
        command.environment().put("TABLEWALK_BEARER_TOKEN", SecureAzurite.token("https://storage.azure.com") + "\n");
        assertThat(Jvm.run(command).err()).contains("1 written");
    }
}
