package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class SqlLoadTest {
    @Test
    void everyRowArrivesWithItsValues(EmbeddedTableService server) throws SQLException {
        Table table = Basics.connect(server.connectionString()).table("invoices");
        table.create();
        server.faults(Faults.seeded(1).throttling(0.05).lostReplies(0.05));
        try (Connection sql = DriverManager.getConnection("jdbc:h2:mem:;LAZY_QUERY_EXECUTION=TRUE")) {
            sql.createStatement().execute("""
                    CREATE TABLE invoices AS
                    SELECT 'Müller & Co ' || MOD(X, 20) customer, X id, CAST(X * 0.1 AS DECIMAL(12, 2)) total,
                           TIMESTAMP WITH TIME ZONE '2024-02-29 14:05:00+01' issued, CAST(NULL AS VARCHAR) note
                    FROM SYSTEM_RANGE(1, 5000)""");
            assertThat(SqlLoad.load(sql, table)).isEqualTo(5000);
        }
        assertThat(table.query().count()).isEqualTo(5000);
        assertThat(MappedTable.of(table, SqlLoad.Invoice.class).get("Müller & Co 1", 21))
                .contains(new SqlLoad.Invoice(
                        "Müller & Co 1", 21, new BigDecimal("2.10"), Instant.parse("2024-02-29T13:05:00Z"), null));
    }
}
