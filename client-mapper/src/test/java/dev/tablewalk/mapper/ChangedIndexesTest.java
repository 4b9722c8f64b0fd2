package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Indexes beside other versions of their class, other classes and raw jobs. */
class ChangedIndexesTest extends MappedFixture {
    record Narrow(
            @PartitionKey String p,
            @RowKey String id,
            @Unique Set<Integer> codes,
            @Unique("pair") Integer rank,
            @Unique(value = "pair", order = 1) String name,
            @Index @CopyKey("byN") Integer n) {}

    record Wide(
            @PartitionKey String p,
            @RowKey String id,
            @Unique Set<Long> codes,
            @Unique("pair") Long rank,
            @Unique(value = "pair", order = 1) String name,
            @Index Long n) {}

    record ByCity(
            @PartitionKey String p,
            @RowKey String id,
            @Index String city,
            String email) {}

    record ByBoth(
            @PartitionKey String p,
            @RowKey String id,
            @Index String city,
            @Unique String email) {}

    record Renaming(
            @PartitionKey String p,
            @RowKey String id,
            @Index String city,

            @Unique @Property(value = "Email", formerly = "Mail")
            String email) {}

    @Kind("user")
    record User(
            @PartitionKey String p,
            @RowKey String id,
            @Unique String email) {}

    record Shop(
            @PartitionKey String p,
            @RowKey(prefix = "shop") String id,
            @Index String city) {}

    record Depot(
            @PartitionKey String p,
            @RowKey(prefix = "depot") String id,
            @Index String city) {}

    record Open(@PartitionKey String p, @RowKey String id, Map<String, Object> others) {}

    static final Field<ByBoth, String> EMAIL = Field.of(ByBoth::email);

    @Test
    void aValueThatAVersionCannotReadIsNeitherHiddenNorTaken() {
        long huge = 1L << 40;
        mapped(Wide.class).insert(new Wide("p", "1", Set.of(7L, huge), huge, "a", huge));
        MappedTable<Narrow> narrow = mapped(Narrow.class);

        assertThatThrownBy(() -> narrow.insert(new Narrow("p", "2", Set.of(7), null, null, null)))
                .isInstanceOf(UniqueValueException.class);
        assertThat(List.<Runnable>of(
                        () -> narrow.findBy(Field.of(Narrow::codes), 7),
                        () -> narrow.queryBy(Field.of(Narrow::n).ge(0)).first(),
                        () -> narrow.partition("p").by("byN").rowKeyFrom(0).first(),
                        () -> narrow.patch("p", "1")
                                .set(Field.of(Narrow::name), "b")
                                .set(Field.of(Narrow::n), 1)
                                .run()))
                .allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(EntityDataException.class));
    }

    @Test
    void aJobThatCannotSeeTheRecordsOfAnIndexedTableIsRefused() {
        mapped(ByBoth.class).insert(new ByBoth("p", "1", null, "a"));
        String signature = table.sas(TableSas.of("raud", Instant.now().plusSeconds(60)));
        Table scoped = TableService.fromConnectionString(server.endpoint() + "?" + signature)
                .table("items");

        assertThatThrownBy(() -> scoped.updateAll(
                        scoped.query().scan(),
                        row -> row.toBuilder().set("Email", "b").build()))
                .hasMessageContaining("itemsTablewalkIndex");
        assertThat(stored("1")).containsEntry("Email", "a");
    }

    @Test
    void aResumedRepairAlsoChecksWhatWasWrittenBehindIt() {
        MappedTable<ByBoth> users = mapped(ByBoth.class);
        users.createIfMissing();
        for (int i = 0; i < 2500; i++) server.put("items", "z", "r" + i, Map.of());
        AtomicBoolean begun = new AtomicBoolean();
        server.faults(Faults.none().latency(Duration.ofMillis(100)));
        assertThatThrownBy(() -> users.indexes()
                        .parallelism(1)
                        .onProgress(progress -> begun.set(true))
                        .cancelWhen(begun::get)
                        .repair())
                .isInstanceOf(CancellationException.class);
        server.faults(Faults.none());
        server.put("items", "a", "late", Map.of("Email", "late"));

        AtomicBoolean resumed = new AtomicBoolean();
        users.indexes()
                .onProgress(progress -> resumed.set(progress.runningSince().isPresent()))
                .repair();
        assertThat(resumed).isTrue();
        assertThat(users.findBy(EMAIL, "late")).isPresent();
    }

    @Test
    void aRawChangeOfKindSuspendsThatKindsIndex() {
        MappedTable<User> users = mapped(User.class);
        users.createIfMissing();
        server.put("items", "p", "1", Map.of("Kind", "invite", "Email", "a"));
        table.updateAll(
                table.query().scan(), row -> row.toBuilder().set("Kind", "user").build());
        assertThat(users.indexes().verify().notReady()).containsExactly("Email");
    }

    @Test
    void aRunningVersionLearnsOfAFurtherIndexFromItsRows() {
        MappedTable<ByCity> older = mapped(ByCity.class);
        older.createIfMissing();
        mapped(ByBoth.class).insert(new ByBoth("p", "1", "Oslo", "a"));

        older.get("p", "1");
        older.insert(new ByCity("p", "2", "Oslo", "b"));
        assertThat(mapped(ByBoth.class).indexes().verify().notReady()).containsExactly("Email");
    }

    @Test
    void aFormerNameNeedsABuildWhenItComesButNotWhenItGoes() {
        mapped(ByBoth.class).insert(new ByBoth("p", "1", null, "a"));
        server.put("items", "p", "2", Map.of("Mail", "b"));
        MappedTable<Renaming> renaming = mapped(Renaming.class);
        assertThat(renaming.indexes().verify().notReady()).containsExactly("Email");

        renaming.indexes().build();
        renaming.updateAll(renaming.query().scan(), same -> same);
        assertThat(mapped(ByBoth.class).findBy(EMAIL, "b")).isPresent();
    }

    @Test
    void aLookupPassesOverTheRowsOfAClassWithOtherKeys() {
        List.of(Shop.class, Depot.class).forEach(type -> mapped(type).createIfMissing());
        mapped(Shop.class).insert(new Shop("p", "1", "Oslo"));
        mapped(Depot.class).insert(new Depot("p", "1", "Oslo"));
        assertThat(mapped(Shop.class).queryBy(Field.of(Shop::city), "Oslo")).hasSize(1);
    }

    @Test
    void anIndexIsDroppedByItsFieldsNameToo() {
        mapped(ByBoth.class).createIfMissing();
        assertThat(mapped(ByCity.class).indexes().drop("email")).isTrue();
        assertThat(mapped(ByBoth.class).indexes().verify().notReady()).containsExactly("Email");
    }

    @Test
    void aTransactionRemovesTheOpenColumnsThatItReadAndLeftOut() {
        server.put("items", "p", "1", Map.of("A", 1, "B", 2));
        mapped(Open.class).inTransaction("p", tx -> {
            tx.put(new Open("p", "1", Map.of("C", 3)));
            Open read = tx.get("1").orElseThrow();
            read.others().remove("A");
            tx.put(read);
            return null;
        });
        assertThat(stored("1")).isEqualTo(Map.of("B", 2, "C", 3));
    }
}
