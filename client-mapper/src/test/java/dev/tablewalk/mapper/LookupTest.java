package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Query;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Page;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups by a copy, before and after a build, and the jobs that look after copies. */
class LookupTest extends MappedFixture {
    record Item(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byRank") Integer rank,
            String text,
            @ETag String etag) {}

    record Plain(@PartitionKey String p, @RowKey String id, Integer rank) {}

    record Wide(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byRank") Long rank) {}

    MappedTable<Item> items;
    final List<Item> all = new ArrayList<>();

    @BeforeEach
    void seed() {
        items = mapped(Item.class);
        Random random = new Random(1);
        try (MappedBulkWriter<Item> out = items.bulkWriter()) {
            for (int i = 0; i < 150; i++) {
                out.insert(new Item("p" + i % 3, "i!" + i, i % 10 == 0 ? null : random.nextInt(20), "t" + i % 2, null));
            }
        }
        items.query().filter(item -> item.rank() != null).forEach(all::add);
        all.sort(Comparator.comparing(Item::rank).thenComparing(Item::id));
    }

    static <T> List<T> paged(Query<T> query, int size) {
        List<T> rows = new ArrayList<>();
        for (Page<T> page = query.page(size);
                ;
                page = query.after(Cursor.parse(page.next().orElseThrow().encode()))
                        .page(size)) {
            rows.addAll(page.rows());
            if (page.next().isEmpty()) return rows;
        }
    }

    List<Item> where(Predicate<Item> test) {
        return all.stream().filter(test).toList();
    }

    Query<Item> ofRank(int rank) {
        return items.partition("p0").by("byRank").with(rank).query();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyWayOfReadingGivesTheRowsThemselvesInOrder(boolean built) {
        if (built) assertThat(items.indexes().build().isSound()).isTrue();
        server.put("items", "p1", "~copy!byRank!" + Keys.int32().encode(5) + "!gone", Map.of("Rank", 5));
        server.faults(Faults.seeded(3).awkwardPaging());
        Partition<Item> one = items.partition("p1").by("byRank");
        Map<Query<Item>, List<Item>> expected = Map.of(
                one.query(),
                where(item -> item.p().equals("p1")),
                one.rowKeyBetween(5, 9).where(Filter.raw("Text eq 't1'")).where(Filter.ne("id", "i!1")),
                where(item -> item.p().equals("p1")
                        && item.rank() >= 5
                        && item.rank() <= 9
                        && item.text().equals("t1")
                        && !item.id().equals("i!1")),
                items.partition().by("byRank").rowKeyUntil(6),
                where(item -> item.rank() < 6).stream()
                        .sorted(Comparator.comparing(Item::p))
                        .toList(),
                items.mergePartitions(List.of("p0", "p2")).by("byRank").rowKeyFrom(15),
                where(item -> !item.p().equals("p1") && item.rank() >= 15));

        expected.forEach((query, rows) -> {
            assertThat(rows).isNotEmpty();
            assertThat(query.parallelism(4)).containsExactlyElementsOf(rows);
            assertThat(query.maxBufferedBytes(5000)).containsExactlyElementsOf(rows);
            assertThat(paged(query, 7)).isEqualTo(rows);
            assertThat(query.limit(3)).containsExactlyElementsOf(rows.subList(0, 3));
            assertThat(query.count()).isEqualTo(rows.size());
            List<Item> scanned = new ArrayList<>();
            query.scan().forEach(scanned::add);
            assertThat(scanned).containsExactlyInAnyOrderElementsOf(rows);
        });
    }

    @Test
    void aBuiltLookupReadsOnlyItsOwnRowsAndFromCopiesTakesOneRequest() {
        items.indexes().build();
        int rank = where(item -> item.p().equals("p0")).get(0).rank();
        long found = ofRank(rank).count();
        server.clearRequests();
        ofRank(rank).page(50);
        assertThat(server.requests()).hasSize(2 + (int) found).allMatch(request -> request.rowsExamined() <= found + 1);

        server.clearRequests();
        Item copy = items.partition("p0")
                .by("byRank")
                .fromCopies()
                .with(rank)
                .query()
                .page(50)
                .rows()
                .get(0);
        assertThat(server.requests()).hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> items.overwrite(copy))
                .withMessageContaining("from a copy");
    }

    @Test
    void aStaleCopyNeitherPassesNorHidesItsRow() {
        items.insert(new Item("p0", "x", 99, "old", null));
        items.indexes().build();
        table.upsertMerge(Entity.builder("p0", "x").set("Text", "new").build());
        assertThat(ofRank(99).where(Filter.eq("text", "new")))
                .containsExactly(items.get("p0", "x").orElseThrow());

        table.upsertMerge(Entity.builder("p0", "x").set("Rank", 98).build());
        assertThat(ofRank(99)).isEmpty();
    }

    @Test
    void aScanThatWouldMissARowIsRefused() {
        mapped(Plain.class).insert(new Plain("p0", "x", 99));
        assertThatThrownBy(() -> ofRank(99).scan().count()).hasMessageContaining("indexes().build()");

        assertThat(items.indexes().build().incompleteRows()).isOne();
        assertThat(ofRank(99).scan().count()).isOne();
    }

    @Test
    void verifyFindsWhatRepairMendsAndNeitherTouchesASoundRow() {
        assertThat(items.indexes().verify().notReady()).containsExactly("byRank");
        items.indexes().build();
        List<String> copies =
                rowKeys().stream().filter(key -> key.startsWith("~")).toList();
        table.deleteIfExists("p0", copies.get(0));
        table.deleteIfExists("p1", where(item -> item.p().equals("p1")).get(0).id());
        table.upsertMerge(Entity.builder(
                        "p2", where(item -> item.p().equals("p2")).get(0).id())
                .set("Text", "edited")
                .build());

        assertThat(items.indexes().verify()).hasToString("149 rows, 2 incomplete, 1 stale entries");
        assertThat(items.indexes().repair()).hasToString("149 rows, 2 incomplete, 1 stale entries");
        assertThat(items.indexes().verify().isSound()).isTrue();
        assertThat(items.query().filter(all::contains).count()).isEqualTo(all.size() - 3);
    }

    @Test
    void anotherVersionSuspendsWhatItDoesNotKeep() {
        MappedTable<Plain> starting = mapped(Plain.class);
        MappedTable<Plain> reading = mapped(Plain.class);
        List<Runnable> versions = List.of(
                () -> mapped(Wide.class).insert(new Wide("p0", "a", 99L)),
                () -> {
                    starting.createIfMissing();
                    assertThat(items.indexes().verify().isSound()).isTrue();
                    starting.insert(new Plain("p0", "b", 99));
                },
                () -> {
                    reading.query().first();
                    reading.upsert(new Plain("p0", "c", 99));
                });
        for (int i = 0; i < versions.size(); i++) {
            assertThat(items.indexes().build().notReady()).isEmpty();
            versions.get(i).run();
            assertThat(ofRank(99)).hasSize(i + 1);
        }
    }

    @Test
    void aBuildResumesAndFailsIfItsIndexIsSuspendedMeanwhile() {
        for (int i = 0; i < 1500; i++) server.put("items", "z", "r" + i, Map.of("Rank", i));
        AtomicBoolean begun = new AtomicBoolean();
        Indexes slow = items.indexes().parallelism(1).maxBufferedBytes(200_000);
        server.faults(Faults.none().latency(Duration.ofMillis(20)));
        assertThatThrownBy(() -> slow.onProgress(progress -> begun.set(true))
                        .cancelWhen(begun::get)
                        .build())
                .isInstanceOf(CancellationException.class);
        server.faults(Faults.none());
        assertThat(items.indexes().verify().notReady()).containsExactly("byRank");

        assertThat(items.indexes().build().notReady()).isEmpty();
        assertThat(items.indexes().verify()).hasToString("1650 rows, 0 incomplete, 0 stale entries");

        mapped(Wide.class).upsert(new Wide("p0", "a", 1L));
        assertThatThrownBy(() -> items.indexes()
                        .onProgress(progress -> mapped(Wide.class).upsert(new Wide("p0", "a", 2L)))
                        .build())
                .hasMessageContaining("does not keep these indexes");
        assertThat(items.indexes().verify().notReady()).containsExactly("byRank");
    }

    @Test
    void aDroppedCopyIsGoneAndItsLookupsStillWork() {
        items.indexes().build();
        assertThat(mapped(Plain.class).indexes().drop("byRank")).isTrue();
        assertThat(mapped(Plain.class).indexes().drop("byRank")).isFalse();

        assertThat(table.query()).hasSize(150).noneMatch(row -> row.has("TablewalkCopies"));
        assertThat(items.partition().by("byRank").query().count()).isEqualTo(all.size());
    }

    record Sample(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byOwner") String owner,

            @CopyKey(value = "byOwner", order = 1, descending = true)
            Instant at,

            @CopyKey(value = "byDay", pattern = "yyyyMMdd") LocalDate day,
            @CopyKey(value = "bySize", width = 3) Integer size,
            @Property(value = "Comment", formerly = "Note") String comment) {}

    @Test
    void recipesRenamesAndRecordsOfEarlierReleasesAreUnderstood() throws Exception {
        table.deleteAll(table.query().scan());
        MappedTable<Sample> rows = mapped(Sample.class);
        Sample row = new Sample("p", "1", "a/b", Instant.EPOCH, LocalDate.EPOCH, null, "c");
        Golden.Writer writer = path -> {
            rows.insert(row);
            rows.indexes().build();
            Files.write(
                    path,
                    Stream.concat(table.query().stream(), table.indexTable().query().stream())
                            .map(EntityJson::write)
                            .toList());
        };
        for (Path file : Golden.all("copies-and-renames.jsonl", writer)) {
            table.indexTable().createIfMissing();
            for (String line : Files.readAllLines(file)) {
                Entity stored = EntityJson.read(line);
                (stored.partitionKey().equals("p") ? table : table.indexTable()).upsert(stored);
            }
            assertThat(rows.indexes().verify().isSound()).isTrue();
            assertThat(rows.updateAll(rows.query().scan(), same -> same).unchanged())
                    .isOne();

            table.update(
                    "p",
                    "1",
                    old -> old.toBuilder()
                            .set("Note", "edit")
                            .set("Size", 5)
                            .set("Owner", "b")
                            .build());
            assertThat(rows.indexes().verify().isSound()).isTrue();
            assertThat(rows.partition("p").by("bySize").with(5).query().map(Sample::comment))
                    .containsExactly("edit");
        }
    }
}
