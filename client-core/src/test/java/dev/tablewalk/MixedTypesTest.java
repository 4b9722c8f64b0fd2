package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.MixedTypes;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A typed filter means the same whatever the service does with a literal of another type. */
class MixedTypesTest {
    static Faults rule(boolean loose) {
        return loose ? Faults.none().looseComparisons() : Faults.none();
    }

    @Property(tries = 12, seed = "1")
    void everyWayOfReadingAgreesWithEvaluatingInMemory(@ForAll long seed) {
        MixedTypes random = new MixedTypes(seed);
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Map<String, Map<String, Object>> rows = new TreeMap<>();
            for (int i = 100; i < 220; i++) rows.put("r" + i, random.row("A", "B", "Other"));
            rows.forEach((key, row) -> server.put("rows", key.substring(0, 3), key, row));
            List<String> partitions =
                    rows.keySet().stream().map(key -> key.substring(0, 3)).toList();
            Table storage = Fixtures.connect(server).build().table("rows");
            Table cosmos =
                    Fixtures.connect(server).dialect(Dialect.COSMOS).build().table("rows");
            for (int round = 0; round < 120; round++) {
                MixedTypes.Condition condition = random.condition(round % 4, List.of("A", "B"), name -> random.value());
                List<String> expected = rows.keySet().stream()
                        .filter(key -> condition.meaning().test(rows.get(key)))
                        .toList();
                Filter filter = Filter.parse(condition.odata());
                assertThat(Filter.parse(filter.toOData())).isEqualTo(filter);
                for (boolean loose : List.of(false, true)) {
                    server.faults(rule(loose));
                    Query<Entity> query = storage.query().where(filter);
                    assertThat(keys(query)).as(condition.odata()).isEqualTo(expected);
                    assertThat(keys(cosmos.query().where(filter)))
                            .as(condition.odata())
                            .isEqualTo(expected);
                    if (round % 15 == 0) assertTheOtherWaysGive(expected, query, partitions);
                }
                if (round == 119) {
                    server.faults(rule(seed % 2 == 0));
                    assertThat(storage.deleteAll(storage.query().where(filter).scan()))
                            .isEqualTo(expected.size());
                    assertThat(keys(storage.query()))
                            .hasSize(rows.size() - expected.size())
                            .noneMatch(expected::contains);
                }
            }
        }
    }

    static void assertTheOtherWaysGive(List<String> expected, Query<Entity> query, List<String> partitions) {
        assertThat(query.count()).isEqualTo(expected.size());
        assertThat(query.scan().count()).isEqualTo(expected.size());
        assertThat(keys(query.pageSize(20).parallelism(4))).isEqualTo(expected);
        assertThat(keys(query.mergePartitions(partitions))).isEqualTo(expected);
        assertThat(query.select("Other"))
                .hasSize(expected.size())
                .allMatch(row -> row.isPartial() && !row.has("A") && !row.has("B"));
        List<String> paged = new ArrayList<>();
        for (Page<Entity> page = query.page(25);
                ;
                page = query.after(page.next().get()).page(25)) {
            paged.addAll(keys(page));
            if (page.next().isEmpty()) break;
            assertThat(page.rows()).hasSize(25);
        }
        assertThat(paged).isEqualTo(expected);
    }

    static List<String> keys(Iterable<Entity> rows) {
        return StreamSupport.stream(rows.spliterator(), false)
                .map(Entity::rowKey)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPurgeWithALiteralOfAnotherTypeDeletesNothing(boolean loose) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            server.put("rows", "p", "r", Map.of("Count", 1000, "Expires", Instant.parse("2030-01-01T00:00:00Z")));
            server.faults(rule(loose));
            Table table = Fixtures.connect(server).build().table("rows");
            for (Filter filter : List.of(Filter.lt("Count", 5L), Filter.lt("Expires", "2020-01-01"))) {
                assertThat(table.query().where(Filter.raw(filter.toOData())).count())
                        .isEqualTo(loose ? 1 : 0);
                assertThat(table.deleteAll(table.query().where(filter).scan().allowColumn("Expires")))
                        .isZero();
                assertThat(table.deleteAll(table.query()
                                .where(filter.or(Filter.raw("RowKey eq 'other'")))
                                .scan()
                                .allowColumn("Expires")))
                        .isZero();
            }
        }
    }

    @Test
    void theGuardsBesideARawFilterAreNeverDroppedForTheirLength() {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            server.put("rows", "p", "r", Map.of("A", "text"));
            server.faults(rule(true));
            Table table = Fixtures.connect(server).build().table("rows");
            Filter purge = Stream.of("A", "B", "C", "D")
                    .map(name -> Filter.lt(name, 5L))
                    .reduce(Filter.raw("X eq 1"), Filter::or);

            assertThatThrownBy(() -> table.deleteAll(table.query().where(purge).scan()))
                    .hasMessageContaining("15 comparisons");
            assertThat(table.query().count()).isOne();
        }
    }

    /** The check makes any filter right, so this guards what the service is left to do. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFilterOnAColumnOfOneTypeBringsOnlyItsRows(boolean loose) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            for (int i = 0; i < 100; i++) {
                server.put(
                        "rows",
                        "p",
                        "r" + i,
                        Map.of(
                                "I",
                                i,
                                "L",
                                (long) i,
                                "Big",
                                5_000_000_000L + i,
                                "D",
                                (double) i,
                                "S",
                                "s" + (100 + i)));
            }
            server.put("rows", "p", "bare", Map.of());
            server.faults(rule(loose));
            AtomicInteger received = new AtomicInteger();
            Table table = Fixtures.connect(server)
                    .listener(attempt -> received.addAndGet(attempt.rows()))
                    .build()
                    .table("rows");
            Map.of("I", 50, "L", 50L, "Big", 5_000_000_050L, "D", 50.0, "S", "s150")
                    .forEach((name, literal) -> {
                        for (Filter.Operator operator : Filter.Operator.values()) {
                            Filter filter = Filter.compare(name, operator, literal);
                            received.set(0);
                            assertThat(table.query().where(filter).count())
                                    .as(filter.toString())
                                    .isEqualTo(received.get());
                        }
                    });
            received.set(0);
            assertThat(table.query()
                            .where(Filter.in(
                                    "S",
                                    IntStream.range(110, 135)
                                            .mapToObj(i -> "s" + i)
                                            .toList()))
                            .count())
                    .isEqualTo(received.get());
        }
    }

    @Test
    void noFilterIsRefusedForItsLength() {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            String text = "営".repeat(30_000);
            server.put("rows", "p", "r", Map.of("S", text, "C7", 7));
            server.put("rows", "p", "s", Map.of("S", text + "!"));
            Query<Entity> all = Fixtures.connect(server).build().table("rows").query();
            Filter wide = IntStream.range(0, 50_000)
                    .mapToObj(i -> Filter.eq("C" + i, i))
                    .reduce(Filter::or)
                    .orElseThrow();

            assertThat(keys(all.where(Filter.eq("S", text)))).containsExactly("r");
            assertThat(all.where(wide).select("Other"))
                    .singleElement()
                    .matches(row -> row.names().isEmpty() && row.isPartial());
            // This one goes out, and it is the service that refuses it.
            assertThatThrownBy(all.where(Filter.raw("A eq 1 or ".repeat(47) + "A eq 1"))::first)
                    .isInstanceOf(TableException.class)
                    .hasMessageContaining("15 comparisons");
        }
    }
}
