package dev.tablewalk.sql;

import dev.tablewalk.TableService;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
abstract class SqlFixture {
    @TempDir
    Path folder;

    EmbeddedTableService server;
    TableService service;
    Sql sql;
    final List<String> notices = new CopyOnWriteArrayList<>();
    final TransferListener listener = new TransferListener() {
        @Override
        public void onNotice(TransferReason reason, String message) {
            notices.add(message);
        }
    };

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        service = TableService.fromConnectionString(server.connectionString());
        sql = Sql.over(service).listener(listener);
    }

    @AfterEach
    void disconnect() {
        service.close();
    }

    List<List<Object>> rows(String statement, Object... parameters) {
        return rows(sql, statement, parameters);
    }

    static List<List<Object>> rows(Sql sql, String statement, Object... parameters) {
        try (SqlResult result = sql.query(statement, parameters)) {
            return result.stream().map(SqlRow::values).toList();
        }
    }

    /** The first column. */
    List<Object> column(String statement, Object... parameters) {
        return rows(statement, parameters).stream().map(row -> row.get(0)).toList();
    }
}
