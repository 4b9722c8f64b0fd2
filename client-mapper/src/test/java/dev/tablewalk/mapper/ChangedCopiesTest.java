package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.UpdateResult;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Classes and jobs that know less of a row's copies than the class that made them. */
class ChangedCopiesTest extends MappedFixture {
    record Plain(
            @PartitionKey String p,
            @RowKey String id,
            String owner,
            String title,
            @ETag String etag) {}

    record ByTitle(
            @PartitionKey String p,
            @RowKey String id,
            String owner,
            @CopyKey("byTitle") String title,
            @ETag String etag) {}

    record ByOwner(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byOwner") String owner,
            String title,
            @ETag String etag) {}

    record ByInt(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byRank") int rank) {}

    record ByLong(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey("byRank") long rank) {}

    record ByDay(
            @PartitionKey String p,
            @RowKey String id,
            @CopyKey(value = "byDay", pattern = "yyyyMMdd") Instant at,
            String title) {}

    MappedTable<ByOwner> owned;

    @BeforeEach
    void seed() {
        owned = mapped(ByOwner.class);
        owned.insert(new ByOwner("p", "1", "ann", "a", null));
    }

    List<String> of(String owner) {
        return owned.partition("p").by("byOwner").with(owner).query().map(item -> item.id() + item.title()).stream()
                .toList();
    }

    @Test
    void aClassWithOtherCopiesKeepsThisOneInStep() {
        mapped(ByTitle.class).update("p", "1", old -> new ByTitle("p", "1", "bob", "b", null));

        assertThat(of("bob")).containsExactly("1b");
        assertThat(rowKeys()).containsExactly("1", "~copy!byOwner!bob!1", "~copy!byTitle!b!1");
    }

    @Test
    void aClassWithoutCopiesKeepsThemInStepFromTheEtagAlone() {
        String etag = mapped(Plain.class).get("p", "1").orElseThrow().etag();

        etag = mapped(Plain.class).replace(new Plain("p", "1", "bob", "b", etag));
        assertThat(rowKeys()).containsExactly("1", "~copy!byOwner!bob!1");
        etag = mapped(Plain.class).overwrite(new Plain("p", "1", null, "c", etag));
        assertThat(rowKeys()).containsExactly("1");
        etag = mapped(Plain.class)
                .patch("p", "1")
                .set(Field.of(Plain::owner), "cy")
                .ifMatch(etag)
                .run();
        assertThat(stored("~copy!byOwner!cy!1")).containsEntry("Title", "c");
        mapped(Plain.class).delete(new Plain("p", "1", null, null, etag));
        assertThat(rowKeys()).isEmpty();
    }

    @Test
    void aClassWithoutCopiesNeitherCountsThemNorLeavesADeletedRowToBeFound() {
        assertThat(mapped(Plain.class).query().count()).isOne();
        assertThat(mapped(Plain.class).query().scan().count()).isOne();

        mapped(Plain.class).deleteIfExists("p", "1");
        assertThat(of("ann")).isEmpty();
    }

    @Test
    void rowsThatWereWrittenWithoutTheirCopyAreFound() {
        mapped(Plain.class).insert(new Plain("p", "0", "ann", "new", null));
        mapped(Plain.class).upsert(new Plain("p", "1", "bob", "moved", null));

        assertThat(of("ann")).containsExactly("0new");
        assertThat(of("bob")).containsExactly("1moved");
    }

    @Test
    void aWidenedKeyFindsTheRowsOfBothVersions() {
        mapped(ByInt.class).insert(new ByInt("q", "old", 7));
        mapped(ByLong.class).insert(new ByLong("q", "new", 7));

        assertThat(mapped(ByLong.class)
                        .partition("q")
                        .by("byRank")
                        .with(7)
                        .query()
                        .map(ByLong::id))
                .containsExactly("new", "old");
        assertThat(mapped(ByInt.class)
                        .partition("q")
                        .by("byRank")
                        .with(7)
                        .query()
                        .map(ByInt::id))
                .containsExactly("new", "old");
    }

    @Test
    void anObjectFromALookupGoesStaleLikeAnyOther() {
        ByOwner found =
                owned.partition("p").by("byOwner").with("ann").query().first().orElseThrow();
        owned.patch("p", "1").set(Field.of(ByOwner::title), "newer").run();

        assertThatThrownBy(() -> owned.overwrite(found)).isInstanceOf(StaleEntityException.class);
        owned.replace(
                owned.partition("p").by("byOwner").with("ann").query().first().orElseThrow());
    }

    @Test
    void rawUpdatesSeeEachRowOnceAndKeepItsCopiesInStep() {
        UpdateResult result = table.updateAll(
                table.query().scan(),
                row -> Entity.builder("p", row.rowKey())
                        .set("Owner", "bob")
                        .set("Title", "b")
                        .build());
        assertThat(result.read()).isOne();
        assertThat(rowKeys()).containsExactly("1", "~copy!byOwner!bob!1");

        table.update("p", "1", row -> row.toBuilder().set("Title", "c").build());
        assertThat(stored("~copy!byOwner!bob!1")).containsEntry("Title", "c");
        assertThat(table.updateAll(table.query().scan(), row -> row).unchanged())
                .isOne();
    }

    @Test
    void aRawUpdateRefusesWhatOnlyTheClassCanKey() {
        mapped(ByDay.class).insert(new ByDay("p", "2", Instant.EPOCH, "a"));
        table.update("p", "2", row -> row.toBuilder().set("Title", "b").build());
        assertThat(stored("~copy!byDay!19700101!2")).containsEntry("Title", "b");

        assertThatThrownBy(() -> table.update(
                        "p",
                        "2",
                        row -> row.toBuilder().set("At", Instant.now()).build()))
                .isInstanceOf(EntityDataException.class)
                .hasMessageContainingAll("the At of row", "byDay", "Write through that class");
        assertThatThrownBy(() -> table.update(
                        "p", "1", row -> row.toBuilder().set("Owner", 5).build()))
                .hasMessageContaining("cannot hold the new value");
        assertThat(stored("2")).containsEntry("At", Instant.EPOCH);
    }

    @Test
    void aRowOfAnEarlierReleaseMayOnlyGainPropertiesWithoutItsClass() {
        table.upsertMerge(Entity.builder("p", "1")
                .set("TablewalkCopies", "~copy!byOwner!ann!1")
                .build());

        table.update("p", "1", row -> row.toBuilder().set("Added", 1).build());
        assertThat(stored("~copy!byOwner!ann!1")).containsEntry("Added", 1);
        assertThatThrownBy(() -> table.update(
                        "p", "1", row -> row.toBuilder().set("Owner", "bob").build()))
                .hasMessageContaining("indexes().build()");
    }

    @Test
    void aRawDeleteTakesCopiesWithTheirRowsAndNeverAlone() {
        owned.insert(new ByOwner("p", "2", "bob", "b", null));
        owned.insert(new ByOwner("p", "3", "cy", "c", null));

        assertThat(table.deleteAll(table.query().rowKeys(KeyRange.from("3")).scan()))
                .isOne();
        assertThat(rowKeys()).containsExactly("1", "2", "~copy!byOwner!ann!1", "~copy!byOwner!bob!2");

        table.deleteIfExists("p", "2");
        assertThat(table.deleteAll(table.query().partition("p").scan())).isOne();
        assertThat(rowKeys()).isEmpty();
    }

    @Test
    void rowsThatGetNewKeysTakeTheirCopiesAlong() {
        Table target =
                TableService.fromConnectionString(server.connectionString()).table("target");
        target.create();
        try (BulkWriter out = target.bulk().build()) {
            long rows = table.query()
                    .scan()
                    .copyTo(
                            out,
                            row -> row.toBuilder().key("q", "n" + row.rowKey()).build());
            assertThat(rows).isOne();
        }
        assertThat(target.query().map(Entity::rowKey)).containsExactly("n1", "~copy!byOwner!ann!n1");
    }
}
