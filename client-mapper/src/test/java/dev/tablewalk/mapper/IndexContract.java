package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UniqueValueException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What indexes and transactions do on every service. */
abstract class IndexContract {
    record User(
            @PartitionKey String tenant,
            @RowKey String id,
            @Unique String email,
            @Index String city,
            @Index Set<String> roles,
            String note,
            @ETag String etag) {
        User(String tenant, String id, String email) {
            this(tenant, id, email, "in " + email, Set.of("as " + email, "member"), null, null);
        }

        User with(String other) {
            return new User(tenant, id, other, "in " + other, Set.of("as " + other, "member"), note, etag);
        }
    }

    record Unindexed(@PartitionKey String tenant, @RowKey String id, String email) {}

    record Visit(
            @PartitionKey String site,
            @Unique @RowKey int id,
            @Index("byPlace") String place,
            @Index(value = "byPlace", order = 1) @Index BigDecimal price,
            @Unique(inPartition = true) String slug) {}

    static final Field<User, String> EMAIL = Field.of(User::email);
    static final Field<User, String> CITY = Field.of(User::city);
    static final Field<User, Set<String>> ROLES = Field.of(User::roles);
    static final Field<Visit, String> PLACE = Field.of(Visit::place);
    static final Field<Visit, BigDecimal> PRICE = Field.of(Visit::price);
    static final Field<Visit, String> SLUG = Field.of(Visit::slug);

    Table table;
    MappedTable<User> users;

    abstract String connectionString();

    @BeforeEach
    void connect() {
        table = TableService.fromConnectionString(connectionString())
                .table("t" + UUID.randomUUID().toString().replace("-", ""));
        users = MappedTable.of(table, User.class);
    }

    <T> MappedTable<T> created(Class<T> type) {
        MappedTable<T> mapped = MappedTable.of(table, type);
        mapped.createIfMissing();
        return mapped;
    }

    /** As they come, or sorted where the service has no order. */
    <T> List<T> inOrder(Iterable<T> rows, Comparator<T> order) {
        Stream<T> all = StreamSupport.stream(rows.spliterator(), false);
        return (table.isSorted() ? all : all.sorted(order)).toList();
    }

    User ann() {
        return users.get("t", "ann").orElseThrow();
    }

    void assertTidy(MappedTable<?> mapped) {
        IndexReport report = mapped.indexes().verify();
        assertThat(report.isSound() && report.staleEntries() == 0)
                .as(report.toString())
                .isTrue();
    }

    /** Each gives ann this address. */
    List<Consumer<String>> waysToWrite() {
        return List.of(
                mail -> users.upsert(new User("t", "ann", mail)),
                mail -> users.upsertMerge(new User("t", "ann", mail)),
                mail -> users.overwrite(new User("t", "ann", mail)),
                mail -> users.replace(ann().with(mail)),
                mail -> users.merge(ann().with(mail)),
                mail -> users.update("t", "ann", old -> old.with(mail)),
                mail -> users.compute("t", "ann", old -> old.orElseThrow().with(mail)),
                mail -> users.patch("t", "ann")
                        .set(EMAIL, mail)
                        .set(CITY, "in " + mail)
                        .set(ROLES, Set.of("as " + mail))
                        .run(),
                mail -> users.transact(
                        List.of(MappedWrite.upsert(ann().with(mail)), MappedWrite.upsert(new User("t", "cy", "cy")))),
                mail -> users.inTransaction("t", tx -> {
                    tx.put(tx.get("ann").orElseThrow().with(mail));
                    return null;
                }),
                mail -> users.updateAll(
                        users.partition("t").with("ann").query().scan(), old -> old.with(mail), (key, cause) -> {
                            throw cause;
                        }),
                mail -> {
                    try (MappedBulkWriter<User> out = users.bulkWriter()) {
                        out.upsert(new User("t", "ann", mail));
                    }
                });
    }

    @Test
    void everyWayToWriteKeepsTheIndexesAndRefusesATakenValue() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "0"));
        users.insert(new User("other", "bob", "taken"));
        int step = 0;
        for (Consumer<String> write : waysToWrite()) {
            String old = "" + step;
            String mail = "" + ++step;
            write.accept(mail);
            assertThat(users.findBy(EMAIL, mail)).contains(ann());
            assertThat(users.queryBy(CITY, "in " + mail)).containsExactly(ann());
            assertThat(users.queryBy(ROLES, "as " + mail)).containsExactly(ann());
            assertThat(users.findBy(EMAIL, old)).isEmpty();

            Throwable refusal = catchThrowable(() -> write.accept("taken"));
            while (refusal instanceof BulkWriteException bulk) {
                refusal = bulk.failures().get(0).cause();
            }
            assertThat(refusal).as("way %d", step).isInstanceOfSatisfying(UniqueValueException.class, e -> {
                assertThat(e.field()).isEqualTo("email");
                assertThat(e.holder()).isEqualTo(new EntityKey("other", "bob"));
            });
            assertThat(ann().email()).isEqualTo(mail);
        }
        assertTidy(users);
    }

    @Test
    void aValueIsFreeOnceItsRowDropsIt() {
        users.createIfMissing();
        for (Runnable drop : List.<Runnable>of(
                () -> users.delete(ann()),
                () -> users.deleteIfExists("t", "ann"),
                () -> users.deleteAll(users.query().scan()),
                () -> users.inTransaction("t", tx -> tx.deleteIfExists("ann")),
                () -> table.deleteIfExists("t", "ann"),
                () -> users.patch("t", "ann").remove(EMAIL).run())) {
            users.upsert(new User("t", "ann", "a"));
            drop.run();
            assertThat(users.findBy(EMAIL, "a")).isEmpty();
            users.insert(new User("u", "bob", "a"));
            users.deleteIfExists("u", "bob");
        }
    }

    @Test
    void anyTextIsAValue() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has shorter keys");
        users.createIfMissing();
        List<String> values = List.of(
                "",
                " ",
                "!",
                "a/b#c?\\\n",
                "営業😀",
                "O'Neill",
                "x".repeat(9000),
                "x".repeat(9000) + "y",
                "営".repeat(500));
        for (int i = 0; i < values.size(); i++) users.insert(new User("t", "営".repeat(60) + i, values.get(i)));

        for (String value : values) {
            assertThat(users.findBy(EMAIL, value)).map(User::email).contains(value);
            assertThat(users.queryBy(ROLES, "as " + value)).hasSize(1);
            assertThat(users.queryBy(EMAIL.gt(value)).map(User::email))
                    .containsExactlyInAnyOrderElementsOf(values.stream()
                            .filter(other -> other.compareTo(value) > 0)
                            .toList());
            assertThat(users.queryBy(EMAIL.le(value)).count())
                    .isEqualTo(values.stream()
                            .filter(other -> other.compareTo(value) <= 0)
                            .count());
            assertThatThrownBy(() -> users.insert(new User("u", "", value))).isInstanceOf(UniqueValueException.class);
        }
    }

    @Test
    void rangesAndSeveralFieldsComeInOrderWithPagesAndCursors() {
        MappedTable<Visit> visits = created(Visit.class);
        try (MappedBulkWriter<Visit> out = visits.bulkWriter()) {
            for (int i = 0; i < 30; i++) {
                out.insert(new Visit("s" + i % 3, i, "p" + i % 2, i == 0 ? null : BigDecimal.valueOf(15 - i, 1), null));
            }
        }

        Query<Integer> middle = visits.queryBy(PRICE.between(new BigDecimal("-0.30"), new BigDecimal("0.2")))
                .map(Visit::id);
        assertThat(inOrder(LookupTest.paged(middle, 4), Comparator.reverseOrder()))
                .containsExactly(18, 17, 16, 15, 14, 13);
        assertThat(inOrder(middle.partition("s0"), Comparator.reverseOrder())).containsExactly(18, 15);
        assertThat(middle.scan().count()).isEqualTo(6);
        assertThat(inOrder(
                        visits.queryBy(PLACE.eq("p0").and(PRICE.gt(BigDecimal.ONE)))
                                .map(Visit::id),
                        Comparator.reverseOrder()))
                .containsExactly(4, 2);
        assertThat(inOrder(LookupTest.paged(visits.queryBy(PLACE, "p0"), 4), Comparator.comparing(Visit::id)))
                .hasSize(15)
                .first()
                .extracting(Visit::id)
                .isEqualTo(0);
        assertThat(visits.queryBy(
                        PLACE.startsWith("p").and(Field.of(Visit::site).eq("s1"))))
                .hasSize(10);
        assertThat(visits.findBy(Field.of(Visit::id), 7)).map(Visit::site).contains("s1");
    }

    @Test
    void aValueCanBeUniqueWithinItsPartitionAlone() {
        MappedTable<Visit> visits = created(Visit.class);
        visits.insert(new Visit("a", 1, null, null, "x"));
        visits.insert(new Visit("a", 2, null, null, "y"));
        visits.insert(new Visit("b", 3, null, null, "x"));
        assertThatThrownBy(() -> visits.insert(new Visit("a", 4, null, null, "x")))
                .isInstanceOf(UniqueValueException.class)
                .hasMessageContaining("slug");

        visits.transact(List.of(
                MappedWrite.upsert(new Visit("a", 1, null, null, "y")),
                MappedWrite.upsert(new Visit("a", 2, null, null, "x"))));
        assertThat(visits.findBy(Field.of(Visit::site).eq("a").and(SLUG.eq("x"))))
                .map(Visit::id)
                .contains(2);
        assertTidy(visits);
        assertThat(table.query().count()).isEqualTo(3);

        table.deleteAll(table.query().partition("b").scan());
        visits.insert(new Visit("b", 5, null, null, "x"));
    }

    @Test
    void oneTransactionCannotGiveAValueTwiceOrMoveIt() {
        users.createIfMissing();
        assertThatThrownBy(() -> users.transact(List.of(
                        MappedWrite.insert(new User("t", "1", "a")), MappedWrite.insert(new User("t", "2", "a")))))
                .isInstanceOf(UniqueValueException.class);
        users.insert(new User("t", "1", "a"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> users.transact(List.of(
                        MappedWrite.upsert(new User("t", "1", "b")), MappedWrite.insert(new User("t", "2", "a")))))
                .withMessageContaining("Take it from that row first");
        assertThat(users.query().map(User::email)).containsExactly("a");
    }

    @Test
    void aBulkLoadRefusesJustTheRowsThatRepeatAValue() {
        users.createIfMissing();
        List<TableException> failures = new CopyOnWriteArrayList<>();
        try (MappedBulkWriter<User> out = users.bulkWriter((user, cause) -> failures.add(cause))) {
            for (int i = 0; i < 130; i++) out.upsert(new User(i < 125 ? "t" : "u", "r" + i, "m" + i % 120));
        }
        assertThat(failures).hasSize(10).hasOnlyElementsOfType(UniqueValueException.class);
        assertThat(users.queryBy(ROLES, "member").map(User::email)).hasSize(120).doesNotHaveDuplicates();
    }

    @Test
    void anIndexOnATableWithRowsRefusesUntilItIsBuiltAndTheBuildListsDuplicates() {
        MappedTable<Unindexed> old = created(Unindexed.class);
        List.of("a", "b", "c").forEach(id -> old.insert(new Unindexed("t" + id, id, id.equals("a") ? "one" : "two")));
        ThrowingCallable lookup = () -> users.findBy(EMAIL, "one");
        assertThatIllegalStateException().isThrownBy(lookup).withMessageContaining("indexes().build()");
        users.insert(new User("t", "ann", "new"));
        assertThatIllegalStateException().isThrownBy(lookup).withMessageContaining("indexes().build()");

        assertThatIllegalStateException()
                .isThrownBy(users.indexes()::build)
                .withMessageContainingAll("[Email]", "\"tb\"", "\"tc\"");
        assertThat(users.queryBy(CITY, "in new")).hasSize(1);
        assertThat(users.indexes().verify().duplicates())
                .singleElement()
                .extracting(IndexReport.Duplicate::field)
                .isEqualTo("email");

        users.deleteIfExists("tb", "b");
        assertThat(users.indexes().build().notReady()).isEmpty();
        assertThat(users.findBy(EMAIL, "two")).map(User::id).contains("c");
        assertTidy(users);
    }

    @Test
    void aTransactionSeesItsOwnWritesAndCommitsThemTogether() {
        users.createIfMissing();
        List.of("ann", "bob", "cy").forEach(id -> users.insert(new User("t", id, id)));

        List<String> seen = users.inTransaction("t", tx -> {
            tx.insert(new User("t", "abe", "abe"));
            tx.patch("abe").set(CITY, "Oslo").run();
            tx.patch("bob").set(CITY, "Oslo").run();
            tx.delete(tx.get("ann").orElseThrow());
            assertThat(tx.get("ann")).isEmpty();
            assertThat(users.query().count()).isEqualTo(3);
            assertThat(tx.query()).extracting(User::id).containsExactly("abe", "bob", "cy");
            return tx.query(CITY.eq("Oslo")).stream().map(User::id).toList();
        });

        assertThat(seen).containsExactly("abe", "bob");
        assertThat(users.queryBy(CITY, "Oslo").map(User::id)).containsExactlyInAnyOrderElementsOf(seen);
        assertThat(users.get("t", "cy")).map(User::email).contains("cy");
        assertTidy(users);
    }

    @Test
    void aTransactionRunsAgainIfARowThatItOnlyReadHasChangedOrAppeared() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "1"));
        List<Runnable> rivals = new ArrayList<>(List.of(
                () -> users.upsert(new User("t", "ann", "2")),
                () -> users.insert(new User("t", "bob", "rival")),
                () -> users.deleteIfExists("t", "ann")));

        users.inTransaction("t", tx -> {
            String seen = tx.get("ann").map(User::email).orElse("nobody") + " "
                    + tx.get("bob").map(User::email).orElse("nobody");
            tx.put(new User("t", "bob", "saw " + seen));
            return rivals.isEmpty() ? null : run(rivals.remove(0));
        });
        assertThat(users.get("t", "bob")).map(User::email).contains("saw nobody rival");
    }

    static Object run(Runnable action) {
        action.run();
        return null;
    }
}
