package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class PaceFlagsTest extends CommandTest {
    @BeforeEach
    void seed(EmbeddedTableService server) {
        connect(server.connectionString());
        for (int i = 0; i < 600; i++) server.put(name, "p" + i % 3, "r" + i, Map.of());
    }

    @Test
    void progressSaysWhenTheCapHoldsAJob() {
        assertThat(ok("count", name, "--progress", "plain").err())
                .contains("600 rows")
                .doesNotContain("capped", "throttled");
        assertThat(ok("count", name, "--progress", "plain", "--max-rows-per-second", 500)
                        .err())
                .contains("/s (capped)");
    }

    @Test
    void progressSaysWhenTheServiceHoldsAJob(EmbeddedTableService server) {
        server.faults(Faults.none().capacity(120, 120));
        Jvm.Result result = ok(
                "export", name, folder.resolve("rows.jsonl"), "--page-size", 20, "--flat-out", "--progress", "plain");
        assertThat(result.err()).contains("600 rows", "/s (throttled)");
    }
}
