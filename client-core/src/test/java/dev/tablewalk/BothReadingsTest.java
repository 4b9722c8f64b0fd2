package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two questions about the service whose answer would change which rows a filter finds. */
@ExtendWith(EmbeddedTableExtension.class)
class BothReadingsTest {
    static final List<String> LETTERS = List.of("a", "é", "営", "😀", "😁", "\ue000", "Ａ", "\uffff");
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService given) {
        server = given;
        table = TableService.fromConnectionString(server.connectionString()).table("rows");
        table.create();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNegationFindsRowsThatLackTheProperty(boolean strict) {
        server.faults(strict ? Faults.none().strictNegation() : Faults.none());
        Query<Entity> open =
                table.query().where(Filter.not(Filter.eq("Done", true))).pageSize(10);
        assertThat(open).isEmpty();
        for (int i = 0; i < 100; i++) {
            server.put("rows", "p" + i % 3, "r" + i, i < 95 ? Map.of("Done", i > 4) : Map.of());
        }
        assertThat(open).hasSize(10);
        assertThat(open.scan().count()).isEqualTo(10);
        server.clearRequests();
        assertThat(open.pageSize(1000)).hasSize(10);
        // Once the answer is known, the service does what filtering it can.
        assertThat(server.requests())
                .singleElement()
                .satisfies(
                        request -> assertThat(request.filter().contains("not")).isEqualTo(!strict));
    }

    static String word(Random random) {
        return random.ints(1 + random.nextInt(3), 0, LETTERS.size())
                .mapToObj(LETTERS::get)
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rangesHoldTheSameRowsInEitherOrder(boolean byCodePoint) {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            server.put("rows", LETTERS.get(random.nextInt(LETTERS.size())), word(random), Map.of("Text", word(random)));
        }
        List<Entity> all = table.query().stream().toList();
        server.faults(byCodePoint ? Faults.none().codePointOrder() : Faults.none());
        int scanned = 0;
        for (int i = 0; i < 150; i++) {
            String property = List.of("PartitionKey", "RowKey", "Text").get(i % 3);
            Filter test = random.nextInt(4) == 0
                    ? Filter.startsWith(property, word(random))
                    : Filter.compare(property, Filter.Operator.values()[random.nextInt(6)], word(random));
            Filter filter = List.of(
                            test,
                            Filter.not(test),
                            test.and(Filter.lt(property, word(random))),
                            test.or(Filter.eq("Text", "a")))
                    .get(random.nextInt(4));
            List<Entity> expected = all.stream().filter(filter::matches).toList();
            Query<Entity> query = table.query().where(filter).pageSize(40);
            assertThat(query.stream().toList()).as("%s", filter).containsExactlyInAnyOrderElementsOf(expected);
            List<Supplier<List<Entity>>> splitting = List.of(
                    () -> {
                        List<Entity> rows = new ArrayList<>();
                        query.scan().forEach(rows::add);
                        return rows;
                    },
                    () -> query.parallelism(4).stream().toList(),
                    () -> query.split(3).stream()
                            .flatMap(piece -> query.within(piece).stream())
                            .flatMap(Query::stream)
                            .toList());
            try {
                assertThat(splitting.get(i / 3 % 3).get())
                        .as("%s", filter)
                        .containsExactlyInAnyOrderElementsOf(expected);
                scanned++;
            } catch (TableException e) {
                assertThat(byCodePoint).as(e.getMessage()).isTrue();
                assertThat(e).hasMessageContaining("unsortedResults");
            }
        }
        assertThat(scanned).isGreaterThan(10);
    }

    @Test
    void aScanThatGoesOnFromAKeySkipsNothingSilently() {
        server.faults(Faults.none().codePointOrder());
        for (int rows = 20; rows <= 60; rows += 20) {
            server.clearRows();
            for (int i = 0; i < rows; i++) server.put("rows", "p", "Ａ" + (100 + i), Map.of());
            server.put("rows", "p", "😀", Map.of());
            try {
                assertThat(table.query().partition("p").pageSize(20).scan().count())
                        .isEqualTo(rows + 1);
            } catch (TableException e) {
                assertThat(e.code()).isEqualTo("OutOfOrder");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aPagedMergeLosesNoRowSilently(int size) {
        for (String key : List.of("a", "Ａ", "😀")) server.put("rows", "p", key, Map.of("N", 1));
        Query<Entity> merged = table.query().mergePartitions(List.of("p", "q"));
        assertThat(Contract.pageThrough(merged, size).stream().flatMap(List::stream))
                .hasSize(3);
        server.faults(Faults.none().codePointOrder());
        assertThatThrownBy(() -> Contract.pageThrough(merged, size)).hasMessageContaining("unsortedResults");
    }
}
