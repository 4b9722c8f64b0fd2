package dev.tablewalk;

import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.AfterEach;

/** The same on the embedded service. */
class EmbeddedAdministrationTest extends AdministrationTest {
    final EmbeddedTableService server = EmbeddedTableService.start();

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }
}
