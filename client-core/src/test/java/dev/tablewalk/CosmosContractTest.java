package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.RecordedRequest;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class CosmosContractTest extends Contract {
    static final EmbeddedTableService SERVER = EmbeddedTableService.startCosmos();

    @Override
    String connectionString() {
        return SERVER.connectionString();
    }

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void pagesAreExactInAnyOrderAndAListReadsJustItsPartitions() {
        for (String partition : List.of("a", "b", "c")) Fixtures.load(table, partition, 60);
        SERVER.clearRequests();
        List<List<Integer>> pages = pageThrough(table.query().where(Filter.in("PartitionKey", List.of("a", "c"))), 50);
        assertThat(pages).map(List::size).containsExactly(50, 50, 20);
        assertThat(pages.stream().flatMap(List::stream).distinct()).hasSize(60);
        assertThat(SERVER.requests())
                .map(RecordedRequest::filter)
                .containsOnly("PartitionKey eq 'a'", "PartitionKey eq 'c'");
    }

    @Test
    void whatItCannotDoIsRefusedAndNothingIsWritten() {
        for (String key : List.of("", "x".repeat(256))) {
            assertThatThrownBy(() -> table.transact(
                            List.of(Write.insert(Fixtures.row("p", "r")), Write.insert(Fixtures.row("p", key)))))
                    .isInstanceOfSatisfying(
                            TableException.class, e -> assertThat(e.status()).isEqualTo(400));
        }
        assertThatThrownBy(() -> table.query().mergePartitions(List.of("p")))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThat(table.query()).isEmpty();
        assertThat(service.table(table.name().toUpperCase(Locale.ROOT)).exists())
                .isFalse();
    }
}
