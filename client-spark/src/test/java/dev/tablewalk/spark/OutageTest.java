package dev.tablewalk.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.TableService;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.Map;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class OutageTest {
    @Test
    void aJobWaitsFromItsFirstRequestOnAndGivesUpAtItsDeadline(EmbeddedTableService server) {
        server.put("rows", "p", "r", Map.of());
        Settings settings = Settings.of(
                new CaseInsensitiveStringMap(Map.of("connectionString", server.connectionString(), "table", "rows")));
        // More refusals than a single call has attempts.
        server.faults(Faults.none().throttling(1).atMost(8));
        try (TableService service = settings.connect()) {
            assertThat(service.table("rows").query()).hasSize(1);
        }
        server.outage(Outage.BUSY, Duration.ofMinutes(10));
        assertThatThrownBy(Sparks.reader(server.connectionString(), "rows").option("maxWaitSeconds", 1)::load)
                .hasMessageContaining("deadline of 1000 ms");
    }
}
