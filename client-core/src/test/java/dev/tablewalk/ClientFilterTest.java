package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Page;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that leave rows out on the client. */
@ExtendWith(EmbeddedTableExtension.class)
class ClientFilterTest {
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        for (int i = 1; i <= 1000; i++) server.put("rows", "p" + i % 2, "%04d".formatted(i), Map.of("N", i));
        table = Fixtures.connect(server).build().table("rows");
    }

    Query<Entity> odd() {
        return table.query().partition("p1");
    }

    @Test
    void skippingHundredsOfRowsTakesAFewRequests() {
        Query<Entity> even = table.query().as(row -> row.getInt("N") % 2 == 0 ? null : row);
        assertThat(even.first().orElseThrow().getInt("N")).isOne();
        assertThat(server.requestCount()).isLessThan(5);
        assertThat(Fixtures.numbers(even.page(5))).containsExactly(1, 3, 5, 7, 9);
        assertThat(Fixtures.numbers(even.limit(2))).containsExactly(1, 3);
        assertThat(server.requestCount()).isLessThan(13);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pagesAreFullAndTheirCursorsSurviveWritesBehindThem(boolean merged) {
        server.faults(Faults.seeded(3).awkwardPaging());
        List<Integer> tested = new ArrayList<>();
        Query<Entity> all = merged ? table.query().mergePartitions(List.of("p1", "p9")) : odd();
        Query<Entity> query = all.filter(row -> tested.add(row.getInt("N")) && row.getInt("N") % 7 == 0);
        List<Integer> seen = new ArrayList<>();
        for (Page<Entity> page = query.page(6);
                ;
                page = query.after(page.next().get()).page(6)) {
            seen.addAll(Fixtures.numbers(page));
            if (page.next().isEmpty()) break;
            assertThat(page.rows()).hasSize(6);
            page.forEach(table::delete);
        }
        assertThat(seen)
                .isEqualTo(IntStream.rangeClosed(1, 1000)
                        .filter(n -> n % 14 == 7)
                        .boxed()
                        .toList());
        assertThat(tested).hasSize(500);
    }

    @Test
    void theTestHoldsForCountsScansDeletesAndLaterMappers() {
        Query<Entity> few = odd().filter(row -> row.getInt("N") < 10);
        assertThat(List.of(few.count(), few.scan().count())).containsOnly(5L);
        assertThat(few.as(Entity::rowKey).filter(key -> !key.endsWith("1")))
                .containsExactly("0003", "0005", "0007", "0009");
        assertThat(table.deleteAll(few.scan())).isEqualTo(5);
        assertThat(table.query().count()).isEqualTo(995);
    }

    @Test
    void thePlanSaysWhetherRowsAreReadOnlyToBeLeftOut() {
        Query<Entity> bounded = table.query().rowKeys(KeyRange.from("5"));
        assertThat(List.of(
                        table.query(),
                        odd(),
                        bounded.partition("p"),
                        bounded.mergePartitions(List.of("p")),
                        table.query().where(Filter.startsWith("PartitionKey", "p"))))
                .noneMatch(Query::readsMoreThanItReturns);
        assertThat(List.of(
                        bounded,
                        odd().where(Filter.eq("N", 1)),
                        odd().where(Filter.raw("RowKey eq '1'")),
                        odd().filter(row -> true)))
                .allMatch(Query::readsMoreThanItReturns);
    }
}
