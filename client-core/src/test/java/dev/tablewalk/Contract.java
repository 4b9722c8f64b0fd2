package dev.tablewalk;

import static dev.tablewalk.Fixtures.allTypes;
import static dev.tablewalk.Fixtures.load;
import static dev.tablewalk.Fixtures.numbers;
import static dev.tablewalk.Fixtures.range;
import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableExistsException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.KeyShape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold on every Table service. Each test has a table of its own, and removes it. */
abstract class Contract {
    final List<RequestListener.Attempt> attempts = new CopyOnWriteArrayList<>();
    TableService service;
    Table table;

    abstract String connectionString();

    @BeforeEach
    void createTable() {
        service = TableService.builder()
                .connectionString(connectionString())
                .listener(attempts::add)
                .build();
        table = service.table(Fixtures.uniqueName());
        table.create();
    }

    /** The rows as they come, or sorted by key where the service has no order. */
    List<Entity> inOrder(Query<Entity> query) {
        return (table.isSorted() ? query.stream() : query.stream().sorted(Comparator.comparing(Entity::key))).toList();
    }

    @AfterEach
    void deleteTable() {
        if (service == null) return;
        table.delete();
        service.close();
    }

    @Test
    void tablesComeAndGo() {
        Table other = service.table(Fixtures.uniqueName());
        assertThat(other.exists()).isFalse();
        assertThat(other.createIfMissing()).isTrue();
        assertThat(other.createIfMissing()).isFalse();
        assertThatThrownBy(other::create).isInstanceOf(TableExistsException.class);
        assertThat(other.exists()).isTrue();
        assertThat(service.tables()).contains(table.name(), other.name());
        other.delete();
        assertThat(service.tables()).doesNotContain(other.name());
    }

    @Test
    void aMissingTableIsNeverAMissingRow() {
        Table missing = service.table(Fixtures.uniqueName());
        Entity row = row("p", "r").withAnyEtag();
        List<Runnable> calls = List.of(
                () -> missing.query().first(),
                () -> missing.get("p", "r"),
                () -> missing.delete(row),
                () -> missing.deleteIfExists("p", "r"),
                () -> missing.insert(row),
                () -> missing.replace(row),
                () -> missing.transact(List.of(Write.insert(row))),
                () -> missing.update("p", "r", same -> same),
                missing::delete);
        for (Runnable call : calls) {
            assertThatThrownBy(call::run)
                    .isInstanceOf(TableNotFoundException.class)
                    .hasMessageContaining(missing.name());
        }
    }

    @Test
    void everyValueKeepsItsType() {
        Entity written = allTypes("p", "alone");
        String etag = table.insert(written);
        table.transact(List.of(Write.insert(allTypes("p", "batched"))));
        Entity read = table.get("p", "alone").orElseThrow();
        assertThat(read).isEqualTo(written);
        assertThat(read.etag()).contains(etag);
        assertThat(read.timestamp()).isPresent();
        assertThat(inOrder(table.query())).containsExactly(written, allTypes("p", "batched"));
    }

    @ParameterizedTest
    @ValueSource(
            doubles = {
                500.0,
                1.0E10,
                1e21,
                1e300,
                0.1,
                Double.MIN_VALUE,
                -Double.MAX_VALUE,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                Double.NEGATIVE_INFINITY
            })
    void doublesStayDoubles(double value) {
        table.insert(row("p", "r", "D", value));
        assertThat(table.get("p", "r").orElseThrow().find("D")).contains(value);
        if (Double.isFinite(value)) {
            assertThat(table.query().where(Filter.eq("D", value))).hasSize(1);
        }
    }

    @Test
    void valuesRightAtTheLimitsArrive() {
        Entity edge = Entity.builder("k".repeat(512), "r")
                .set("S", "x".repeat(32_768))
                .set("X", new byte[49_152])
                .set("First", Instant.parse("1601-01-01T00:00:00Z"))
                .set("Last", Instant.parse("9999-12-31T23:59:59.9999999Z"))
                .build();
        table.insert(edge);
        assertThat(table.query()).containsExactly(edge);
    }

    @Test
    void aRowCopiedToAnotherTableIsTheSame() {
        table.insert(allTypes("p", "r"));
        Table copy = service.table(Fixtures.uniqueName());
        copy.create();
        copy.insert(table.get("p", "r").orElseThrow());
        assertThat(copy.query()).containsExactly(allTypes("p", "r"));
        copy.delete();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "two'three",
                "a b",
                "100%",
                "a%2Fb",
                "a+b&c=d",
                "row~key",
                "..",
                "",
                "営業部",
                "😀",
                " x ",
                "a(b),c",
                "\"q\"",
                "x' or 'a' eq 'a"
            })
    void awkwardKeysWorkEverywhere(String key) {
        assumeTrue(table.dialect() == Dialect.STORAGE || !key.isEmpty(), "Cosmos DB has no empty keys");
        table.insert(row(key, key, "N", 1));
        table.upsertMerge(row(key, key, "A", 1));
        table.merge(row(key, key, "B", 1).withAnyEtag());
        assertThat(table.get(key, key).orElseThrow().names()).containsExactlyInAnyOrder("N", "A", "B");
        table.upsert(row(key, key, "N", 0));
        table.update(key, key, stored -> stored.toBuilder().set("N", 2).build());
        table.transact(List.of(Write.upsertMerge(row(key, key, "C", 1)), Write.upsert(row(key, key + "z", "N", 3))));
        table.insert(row(key + "z", key, "N", 4));

        assertThat(numbers(table.query().partition(key).where(Filter.eq("RowKey", key))))
                .containsExactly(2);
        assertThat(pageThrough(table.query(), 1)).containsExactlyInAnyOrder(List.of(2), List.of(3), List.of(4));
        assertThat(table.partitionKeys()).containsExactlyInAnyOrder(key, key + "z");
        table.transact(List.of(Write.deleteAnyVersion(key, key + "z")));
        table.delete(table.get(key, key).orElseThrow());
        assertThat(numbers(table.query())).containsExactly(4);
    }

    @Test
    void writesDoWhatTheySay() {
        assertThat(table.get("p", "r")).isEmpty();
        assertThatThrownBy(() -> table.merge(row("p", "r").withAnyEtag())).isInstanceOf(EntityNotFoundException.class);
        assertThatThrownBy(() -> table.update("p", "r", same -> same)).isInstanceOf(EntityNotFoundException.class);
        String first = table.insert(row("p", "r", "A", 1));
        assertThatThrownBy(() -> table.insert(row("p", "r"))).isInstanceOf(EntityExistsException.class);
        String second = table.merge(row("p", "r", "B", 2).withEtag(first));
        assertThat(table.get("p", "r").orElseThrow().properties()).isEqualTo(Map.of("A", 1, "B", 2));
        table.replace(row("p", "r", "C", 3).withEtag(second));
        assertThat(table.get("p", "r")).contains(row("p", "r", "C", 3));
        assertThat(table.deleteIfExists("p", "r")).isTrue();
        assertThat(table.deleteIfExists("p", "r")).isFalse();
    }

    @Test
    void aStaleEntityIsRefused() {
        Entity stale = row("p", "r").withEtag(table.insert(row("p", "r")));
        table.upsert(row("p", "r", "Newer", true));
        assertThatThrownBy(() -> table.replace(stale)).isInstanceOf(StaleEntityException.class);
        assertThatThrownBy(() -> table.merge(stale)).isInstanceOf(StaleEntityException.class);
        assertThatThrownBy(() -> table.delete(stale)).isInstanceOf(StaleEntityException.class);

        StaleEntityException failure = catchThrowableOfType(
                StaleEntityException.class,
                () -> table.transact(List.of(Write.insert(row("p", "other")), Write.replace(stale))));
        assertThat(failure.writeIndex()).hasValue(1);
        assertThat(failure.key()).contains(stale.key());
        assertThat(failure).hasMessageContaining("write 1 of row (\"p\", \"r\")");
        assertThat(table.query()).containsExactly(row("p", "r", "Newer", true));
    }

    @Test
    void aTransactionMixesAllSixWrites() {
        load(table, "p", 4);
        List<Entity> stored = inOrder(table.query());
        List<String> etags = table.transact(List.of(
                Write.replace(stored.get(0).toBuilder().clear().build()),
                Write.merge(stored.get(1).toBuilder().clear().set("M", 1).build()),
                Write.delete(stored.get(2)),
                Write.upsertMerge(row("p", "00004", "U", 1)),
                Write.upsert(row("p", "00005")),
                Write.insert(row("p", "00006"))));
        assertThat(inOrder(table.query()))
                .map(Entity::properties)
                .containsExactly(Map.of(), Map.of("N", 2, "M", 1), Map.of("N", 4, "U", 1), Map.of(), Map.of());
        assertThat(etags.get(2)).isEmpty();
        assertThat(inOrder(table.query()))
                .map(row -> row.etag().orElseThrow())
                .containsExactlyElementsOf(
                        etags.stream().filter(e -> !e.isEmpty()).toList());
    }

    @Test
    void updateStartsAgainWhenSomebodyElseWrote() {
        table.insert(row("p", "r", "N", 0));
        AtomicInteger runs = new AtomicInteger();
        Entity result = table.update("p", "r", stored -> {
            if (runs.incrementAndGet() == 1) table.upsert(row("p", "r", "N", 10));
            return row("p", "r", "N", stored.getInt("N") + 1);
        });
        assertThat(result.getInt("N")).isEqualTo(11);
        assertThat(table.get("p", "r").orElseThrow().etag()).isEqualTo(result.etag());
    }

    @Test
    void selectKeepsTheKeysAndGuardsTheRest() {
        table.insert(allTypes("p", "r"));
        for (Entity partial : List.of(
                table.query().select("Long", "Absent").first().orElseThrow(),
                table.get("p", "r", "Long", "Absent").orElseThrow())) {
            assertThat(partial).isEqualTo(row("p", "r", "Long", Long.MAX_VALUE));
            Entity changed = partial.toBuilder().set("Long", 2L).build();
            assertThatThrownBy(() -> table.replace(changed)).hasMessageContaining("select");
            assertThatThrownBy(() -> table.upsert(changed)).hasMessageContaining("select");
        }
    }

    @Test
    void everyTypeCanBeFilteredOn() {
        Entity row = allTypes("p", "r");
        table.insert(row);
        table.insert(row("p", "bare"));
        row.forEach((name, value) ->
                assertThat(table.query().where(Filter.eq(name, value))).as(name).containsExactly(row));
        assertThat(table.query().where(Filter.ne("Int", 0))).containsExactly(row);
        assertThat(table.query().where(Filter.not(Filter.eq("Flag", true)))).containsExactly(row("p", "bare"));
        assertThat(table.query().where(Filter.startsWith("Text", "まく").and(Filter.in("Whole", List.of(1.0, 500.0)))))
                .containsExactly(row);
        assertThat(table.query().partition("q").where(Filter.raw("Flag eq true or Int lt 0")))
                .isEmpty();
    }

    /** Azurite coerces texts and fails on some pairs, so this has numbers alone, within the range of an Int32. */
    @Test
    void numbersCompareByValueAcrossTheirTypes() {
        List<Object> numbers = List.of(-3, 0, 5, 9, -3L, 0L, 5L, 7L, -3.0, 0.0, 5.0, 5.5);
        table.transact(IntStream.range(0, numbers.size())
                .mapToObj(i -> Write.insert(row("p", "r" + i, "N", numbers.get(i))))
                .toList());
        table.insert(row("p", "bare"));
        List<Entity> all = inOrder(table.query());
        for (Object literal : List.of(5, 5L, 5.0, 5.5, 0L)) {
            for (Filter.Operator operator : Filter.Operator.values()) {
                Filter test = Filter.compare("N", operator, literal);
                for (Filter filter :
                        List.of(test, Filter.not(test), test.and(test.or(Filter.in("M", List.of(1, 2, 3)))))) {
                    assertThat(inOrder(table.query().where(filter)))
                            .as(filter.toString())
                            .containsExactlyElementsOf(
                                    all.stream().filter(filter::matches).toList());
                }
            }
        }
        assertThat(table.query().where(Filter.lt("N", 5_000_000_000L)).count()).isEqualTo(numbers.size());
        assertThat(table.query().where(Filter.gt("N", 5_000_000_000L)).count()).isZero();
    }

    @Test
    void aListOfAnyLengthIsAFilter() {
        Fixtures.load(table, "p", 60);
        assertThat(Fixtures.numbers(inOrder(table.query().where(Filter.in("N", Fixtures.range(20, 44))))))
                .isEqualTo(Fixtures.range(20, 44));
        assertThat(table.query().where(Filter.in("N", List.of()))).isEmpty();
        assertThat(table.query().where(Filter.not(Filter.in("N", List.of()))).count())
                .isEqualTo(60);
    }

    @Test
    void anEtagThatTheServiceNeverGaveOutIsStale() {
        table.insert(row("p", "r"));
        for (String etag : List.of("\"abc\"", "abc", "W/\"abc\"")) {
            Entity foreign = row("p", "r").withEtag(etag);
            assertThatThrownBy(() -> table.replace(foreign)).isInstanceOf(StaleEntityException.class);
            assertThatThrownBy(() -> table.delete(foreign)).isInstanceOf(StaleEntityException.class);
            assertThatThrownBy(() -> table.transact(List.of(Write.insert(row("p", "s")), Write.merge(foreign))))
                    .isInstanceOf(StaleEntityException.class);
        }
    }

    @Test
    void aTablesSignedUrlOpensIt() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no signatures");
        table.insert(row("p", "r"));
        String url =
                table.uri() + "?" + table.sas(TableSas.of("r", Instant.now().plusSeconds(600)));
        assertThat(TableService.fromConnectionString(url).table(table.name()).query())
                .hasSize(1);
        assertThat(TableService.builder()
                        .endpoint(url)
                        .build()
                        .table(table.name())
                        .query())
                .hasSize(1);
    }

    @Test
    void getAllFindsWhatIsThereInTheOrderAsked() {
        Fixtures.load(table, "p", 100);
        List<EntityKey> keys = Stream.of("00070", "none", "00003", "00070")
                .map(row -> new EntityKey("p", row))
                .toList();
        assertThat(Fixtures.numbers(table.getAll(keys).values())).containsExactly(70, 3);
        assertThat(table.getAll(keys, "Other").values()).allMatch(row -> row.isPartial() && !row.has("N"));
        assertThat(table.getAll(List.of())).isEmpty();
        assertThatThrownBy(() -> service.table("missing" + table.name()).getAll(keys))
                .isInstanceOf(TableNotFoundException.class);
    }

    @Test
    void aParallelLoopGivesTheSameRows() {
        for (String partition : List.of("a", "b", "c")) Fixtures.load(table, partition, 200);
        assertThat(inOrder(table.query().pageSize(20).parallelism(8)))
                .containsExactlyElementsOf(inOrder(table.query()));
    }

    @Test
    void aTimestampInAFilterDoesNotReturnItsRowAgain() {
        table.insert(row("p", "r"));
        Instant seen = table.get("p", "r").orElseThrow().timestamp().orElseThrow();
        assertThat(table.query().where(Filter.gt("Timestamp", seen))).isEmpty();
        assertThat(table.query().where(Filter.ge("Timestamp", seen))).hasSize(1);
    }

    @Test
    void limitsAndPagesAreExact() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no order");
        load(table, "p", 120);
        attempts.clear();
        assertThat(numbers(table.query().limit(10))).isEqualTo(range(1, 10));
        assertThat(attempts)
                .singleElement()
                .satisfies(attempt -> assertThat(attempt.rows()).isEqualTo(10));

        assertThat(pageThrough(table.query(), 25))
                .containsExactly(range(1, 25), range(26, 50), range(51, 75), range(76, 100), range(101, 120));
        assertThat(pageThrough(table.query().limit(60).pageSize(7), 25))
                .containsExactly(range(1, 25), range(26, 50), range(51, 60));
        assertThat(numbers(table.query().partition("p").rowKeys(Keys.padded(5).between(10L, 20L))))
                .isEqualTo(range(10, 20));
        assertThat(table.query().pageSize(50).count()).isEqualTo(120);
        assertThat(table.query()
                        .where(Filter.gt("N", 100))
                        .first()
                        .orElseThrow()
                        .getInt("N"))
                .isEqualTo(101);
    }

    @Test
    void aTableOfSeveralPagesArrivesWhole() {
        load(table, table.isSorted() ? "" : "p", 1100);
        load(table, "q", 1000);
        assertThat(numbers(inOrder(table.query())))
                .isEqualTo(Stream.concat(range(1, 1100).stream(), range(1, 1000).stream())
                        .toList());
    }

    @Test
    void aPrefixTakesInWhateverFollowsIt() {
        for (String key : List.of("a", "a~z", "a\uffffz", "b")) table.insert(row("p", key));
        assertThat(inOrder(table.query().rowKeys(KeyRange.prefix("a"))))
                .map(Entity::rowKey)
                .containsExactly("a", "a~z", "a\uffffz");
    }

    @Test
    void partitionsAreMergedByRowKey() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no order");
        load(table, "a", 3);
        load(table, "b", 2);
        load(table, "ignored", 1);
        Query<Entity> merged = table.query().mergePartitions(List.of("b", "none", "a"));
        assertThat(merged.map(row -> row.partitionKey() + row.getInt("N")))
                .containsExactly("a1", "b1", "a2", "b2", "a3");
        assertThat(pageThrough(merged.limit(4), 3)).containsExactly(List.of(1, 1, 2), List.of(2));
    }

    @ParameterizedTest
    @EnumSource(names = {"ONE_PADDED_PARTITION", "NON_ASCII_CLUSTERS", "SKEWED_TENANTS"})
    void aWholeTableIsWrittenScannedCopiedAndDeleted(KeyShape shape) {
        AtomicInteger number = new AtomicInteger();
        try (BulkWriter out = table.bulk().build()) {
            shape.generate(400, 1, (partition, row) -> out.insert(row(partition, row, "N", number.incrementAndGet())));
        }
        Table copy = service.table(Fixtures.uniqueName());
        copy.create();
        try (BulkWriter out = copy.bulk().build()) {
            assertThat(table.query().pageSize(12).scan().copyTo(out, row -> row.getInt("N") > 300 ? null : row))
                    .isEqualTo(400);
            assertThat(out.written()).isEqualTo(300);
        }
        assertThat(copy.deleteAll(
                        copy.query().where(Filter.le("N", 100)).pageSize(12).scan()))
                .isEqualTo(100);
        assertThat(numbers(copy.query()).stream().sorted()).isEqualTo(range(101, 300));
        copy.delete();
    }

    @Test
    void bulkWritesArePackedByEncodedBytes() {
        Entity.Builder big = Entity.builder("p", "");
        for (int i = 0; i < 4; i++) big.set("S" + i, "x".repeat(31_000) + "あ".repeat(1000));
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < 32; i++) out.insert(big.key("p", "r" + i).build());
        }
        assertThat(attempts)
                .filteredOn(attempt -> attempt.rows() > 0)
                .hasSize(table.dialect() == Dialect.COSMOS ? 3 : 2);
        assertThat(table.query().scan().count()).isEqualTo(32);
    }

    @Test
    void aWrongKeyIsNamedAsTheCause() {
        try (TableService wrong = TableService.fromConnectionString(
                connectionString().replaceAll("AccountKey=[^;]+", "AccountKey=d3Jvbmc="))) {
            assertThatThrownBy(() -> wrong.table(table.name()).exists())
                    .isInstanceOf(AuthenticationException.class)
                    .hasMessageContaining("wrong account key")
                    .hasMessageNotContaining("clock");
        }
    }

    static List<List<Integer>> pageThrough(Query<Entity> query, int size) {
        List<List<Integer>> pages = new ArrayList<>();
        Page<Entity> page = query.page(size);
        pages.add(numbers(page));
        while (page.next().isPresent()) {
            page = query.after(Cursor.parse(page.next().get().encode())).page(size);
            pages.add(numbers(page));
        }
        return pages;
    }
}
