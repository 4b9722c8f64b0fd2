package dev.tablewalk;

import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.AfterAll;

class EmbeddedContractTest extends Contract {
    static final EmbeddedTableService SERVER = EmbeddedTableService.start();

    @Override
    String connectionString() {
        return SERVER.connectionString();
    }

    @AfterAll
    static void stop() {
        SERVER.close();
    }
}
