package dev.tablewalk.mapper;

import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.AfterEach;

class CosmosSharedTableTest extends SharedTableContract {
    final EmbeddedTableService server = EmbeddedTableService.startCosmos();

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }
}
