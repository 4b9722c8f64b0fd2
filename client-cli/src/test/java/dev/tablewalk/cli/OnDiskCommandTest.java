package dev.tablewalk.cli;

import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Every command, on a service that keeps its tables in a folder. */
class OnDiskCommandTest extends CommandContract {
    @TempDir
    Path data;

    EmbeddedTableService server;

    @Override
    String connectionString() {
        if (server == null) server = EmbeddedTableService.start(0, data.resolve("data ?#%"));
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }
}
