package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class FilterFlagTest extends CommandTest {
    static final Instant LATER = Instant.parse("2030-01-01T00:00:00Z");
    EmbeddedTableService server;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        connect(server.connectionString());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLiteralOfAnotherTypeDeletesNothingAndIsPointedOut(boolean loose) {
        server.put(name, "p", "r", Map.of("Expires", LATER, "Count", 1000));
        if (loose) server.faults(Faults.none().looseComparisons());

        assertMisused(run("delete", name, "--yes", "--filter", "Expires lt '2020-01-01'"), "datetime'");
        assertThat(ok("count", name, "--filter", "Expires lt '2020-01-01'").err())
                .contains("the types differ", "Expires with an Edm.String", "holds an Edm.DateTime", "datetime'")
                .hasLineCount(1);
        assertThat(ok("delete", name, "--yes", "--filter", "Count lt 5L").err()).endsWith("Deleted 0 rows.\n");
        assertThat(ok("count", name, "--filter", "Count gt 5.5").out()).isEqualTo("1\n");
    }

    @Test
    void aRowOfAnotherTypeIsPointedOutWhereverItIsMet() {
        for (int i = 0; i < 1500; i++) server.put(name, "a", "r" + i, Map.of("Expires", "2031"));
        server.put(name, "z", "r", Map.of("Expires", LATER));
        server.faults(Faults.none().looseComparisons());

        assertThat(ok("export", name, folder.resolve("old.jsonl"), "--filter", "Expires lt '2020'")
                        .err())
                .contains("row (\"z\", \"r\") holds an Edm.DateTime", "Exported 0 rows");
    }

    @Test
    void textThatCannotBeReadGoesOutOnlyByName() {
        server.put(name, "p", "r", Map.of("N", 1));
        assertMisused(run("count", name, "--filter", "N eq 1 AND N eq 2"), "write AND in lower case");
        assertThat(ok("delete", name, "--yes", "--raw-filter", "not N eq 2").err())
                .endsWith("Deleted 1 row.\n");
    }
}
