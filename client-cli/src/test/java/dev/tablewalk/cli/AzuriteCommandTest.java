package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.SecureAzurite;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class AzuriteCommandTest extends CommandContract {
    @Override
    String connectionString() {
        return Azurite.connectionString();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aBearerTokenComesFromAProgram() throws Exception {
        SecureAzurite azurite = SecureAzurite.get();

        Path runs = folder.resolve("runs");
        String program =
                "echo run >> " + runs + "; cat " + file("token", SecureAzurite.token("https://storage.azure.com"));
        ProcessBuilder command = Jvm.command(
                azurite.trustOptions(),
                Main.class,
                "import",
                "renewed",
                file("in.csv", "PartitionKey,RowKey\np,r\n").toString(),
                "--create",
                "--token-command",
                program);
        command.environment().put("AZURE_STORAGE_CONNECTION_STRING", "TableEndpoint=" + azurite.endpoint());
        assertThat(Jvm.run(command).err()).contains("1 written");
        assertThat(runs).content().hasLineCount(1);
        Files.delete(folder.resolve("token"));
        assertThat(Jvm.run(command).err()).endsWith("tablewalk: The token command ended with exit code 1\n");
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
