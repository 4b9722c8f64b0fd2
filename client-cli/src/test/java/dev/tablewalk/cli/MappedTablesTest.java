package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.transfer.Backup;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The command on tables in which the mapper keeps rows of its own. */
@ExtendWith(EmbeddedTableExtension.class)
class MappedTablesTest extends CommandTest {
    @BeforeEach
    void seed(EmbeddedTableService server) {
        connect(server.connectionString());
        server.put(name, "p", "1", Map.of("Owner", "ann", "TablewalkCopies", "byOwner=Owner:text/~copy!byOwner!ann!1"));
        server.put(name, "p", "~copy!byOwner!ann!1", Map.of("Owner", "ann"));
        server.put(name + "TablewalkIndex", "~records", "r", Map.of());
    }

    @Test
    void copiesAreNotCounted() {
        assertThat(ok("count", name).out().strip()).isEqualTo("1");
        assertThat(ok("count", name, "--filter", "Owner eq 'ann'").out().strip())
                .isEqualTo("1");
    }

    @Test
    void aBackupOfAllTablesLeavesOutTheIndexTables() {
        ok("backup", folder);
        assertThat(Backup.list(folder)).extracting(Backup::table).containsExactly(name);
        ok("verify", "--all-tables", folder);
    }
}
