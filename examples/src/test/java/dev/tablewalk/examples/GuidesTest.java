package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.RecordedRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code of the README and of the guides. */
@ExtendWith(EmbeddedTableExtension.class)
class GuidesTest {
    @Test
    void theFirstProgramsPrintWhatTheManualSays(EmbeddedTableService server) throws Exception {
        ProcessBuilder hello = Jvm.command(List.of(), Hello.class);
        hello.environment().put("AZURE_STORAGE_CONNECTION_STRING", server.connectionString());
        assertThat(Jvm.run(hello).out().lines()).containsExactly("Book[shelf=fiction, id=1, title=Persuasion]");
        assertThat(Jvm.run(Jvm.command(List.of(), GettingStarted.class)).out().lines())
                .containsExactly("59", "58", "55", "25 and 5");
    }

    @Test
    void theChoresLeaveTheRowsThatTheyShould(EmbeddedTableService server, @TempDir Path folder) {
        for (int i = 0; i < 200; i++) server.put("orders", "all", "" + i, Map.of("Qty", i, "Customer", "a/" + i % 3));
        server.faults(Faults.seeded(1).awkwardPaging().lostReplies(0.05));
        TableService account = Basics.connect(server.connectionString());
        assertThat(Maintenance.widen(account.table("orders"))).isZero();
        assertThat(Maintenance.closeAllAndUndo(account, folder.resolve("undo"))).isZero();
        assertThat(account.table("orders").query()).noneMatch(row -> row.has("Status"));
        Maintenance.rekey(account.table("orders"), account.table("rekeyed"));
        assertThat(Maintenance.backUpAndRestore(account.table("rekeyed"), account.table("restored"), folder))
                .isZero();
        Maintenance.copyUpperCased(account.table("restored"), account.table("rekeyed"), folder.resolve("checkpoint"));
        try (EmbeddedTableService other = EmbeddedTableService.start()) {
            TableService moved = Basics.connect(other.connectionString());
            Maintenance.restoreAccount(account, moved, folder.resolve("all"));
            assertThat(moved.tables()).containsExactlyElementsOf(account.tables());
            moved.table("rekeyed").delete();
            Maintenance.move(account, moved);
            assertThat(moved.table("rekeyed")
                            .get("a.2F1", "0000000007")
                            .orElseThrow()
                            .properties())
                    .isEqualTo(Map.of("Quantity", 7L, "Customer", "A/1"));
            assertThat(Maintenance.purge(moved.table("orders"), Duration.ofDays(90)))
                    .isZero();
            assertThat(Maintenance.purge(moved.table("orders"), Duration.ofDays(-1)))
                    .isEqualTo(200);
        }
    }

    // snippet: noScan
    @Test
    void listingTicketsScansNoTable(EmbeddedTableService server) {
        Table table =
                TableService.fromConnectionString(server.connectionString()).table("tickets");
        table.create();
        server.clearRequests();

        new TicketService(table).list("web", null);

        assertThat(server.requests()).isNotEmpty().noneMatch(RecordedRequest::isTableScan);
    }
    // end

    @Test
    void anAddressSignsUpOnce(EmbeddedTableService server) {
        MappedTable<SignUp.Member> members =
                MappedTable.of(Basics.connect(server.connectionString()).table("members"), SignUp.Member.class);
        members.createIfMissing();
        assertThat(SignUp.register(members, "ann@example.com")).isPresent();
        assertThatThrownBy(() -> SignUp.register(members, "ann@example.com")).isInstanceOf(UniqueValueException.class);
    }
}
