package dev.tablewalk.mapper;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** An empty table on the embedded service. */
@ExtendWith(EmbeddedTableExtension.class)
abstract class MappedFixture {
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        table = TableService.fromConnectionString(server.connectionString()).table("items");
        table.create();
    }

    <T> MappedTable<T> mapped(Class<T> type) {
        return MappedTable.of(table, type);
    }

    Map<String, Object> stored(String rowKey) {
        return table.get("p", rowKey).orElseThrow().properties();
    }

    List<String> rowKeys() {
        return table.query().map(Entity::rowKey).stream().toList();
    }
}
