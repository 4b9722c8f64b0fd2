package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class EmbeddedIndexTest extends IndexContract {
    final EmbeddedTableService server;

    EmbeddedIndexTest(EmbeddedTableService server) {
        this.server = server;
    }

    @Override
    String connectionString() {
        return server.connectionString();
    }

    long requests(Runnable call) {
        long before = server.requestCount();
        call.run();
        return server.requestCount() - before;
    }

    record Article(
            @PartitionKey String site,
            @RowKey String id,
            @Unique(inPartition = true) String slug) {}

    @Test
    void onlyAChangedValueCostsRequests() {
        users.createIfMissing();
        assertThat(requests(() -> users.insert(new User("t", "ann", "a", null, null, null, null))))
                .isEqualTo(3);
        assertThat(requests(() -> users.findBy(EMAIL, "a"))).isEqualTo(3);
        assertThat(requests(() ->
                        users.patch("t", "ann").set(Field.of(User::note), "n").run()))
                .isOne();
        assertThat(requests(() -> users.update("t", "ann", same -> same))).isEqualTo(2);
        assertThat(requests(() -> users.patch("t", "ann").set(EMAIL, "b").run()))
                .isEqualTo(6);

        MappedTable<Article> pages = created(Article.class);
        assertThat(requests(() -> pages.insert(new Article("s", "1", "home")))).isOne();
    }

    /** What a writer leaves that dies after its claim. */
    void abandonClaim(String email) {
        IndexMapping index = users.schema().mapping().indexes().stream()
                .filter(IndexMapping::isUnique)
                .findFirst()
                .orElseThrow();
        Entity row = users.schema().toEntity(new User("dead", "1", email));
        table.upsert(IndexEntry.ticketOf(row.key()));
        table.indexStore().claim(index.entriesOf(row));
    }

    @Test
    void aCrashedWriterBlocksAValueOnlyForAMomentAndItsTicketIsNoRow() {
        users.createIfMissing();
        abandonClaim("a");
        abandonClaim("b");
        assertThat(table.query()).isEmpty();
        assertThat(table.query().scan().count()).isZero();
        assertThat(users.indexes().verify().staleEntries()).isEqualTo(3);

        users.insert(new User("t", "ann", "a"));
        assertThat(users.indexes().repair().staleEntries()).isOne();
        assertTidy(users);
    }

    @Test
    void aWriteThatBypassesTheClassSuspendsJustTheIndexesThatItTouches() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "a"));
        MappedTable<Unindexed> older = MappedTable.of(table, Unindexed.class);
        table.updateAll(
                table.query().scan(), row -> row.toBuilder().set("Note", "n").build());
        assertTidy(users);

        List<Consumer<String>> bypasses = List.of(
                mail -> table.updateAll(
                        table.query().scan(),
                        row -> row.toBuilder().set("Email", mail).build()),
                mail -> older.updateAll(older.query().scan(), old -> new Unindexed("t", "ann", mail)),
                mail -> created(Unindexed.class).upsert(new Unindexed("t", "ann", mail)),
                mail -> MappedTable.of(table, Unindexed.class)
                        .update("t", "ann", old -> new Unindexed("t", "ann", mail)));
        for (Consumer<String> bypass : bypasses) {
            String mail = "m" + bypasses.indexOf(bypass);
            bypass.accept(mail);
            assertThatIllegalStateException()
                    .isThrownBy(() -> users.findBy(EMAIL, mail))
                    .withMessageContaining("is suspended");
            assertThat(users.queryBy(CITY, "in a")).hasSize(1);
            users.indexes().build();
            assertThat(users.findBy(EMAIL, mail)).isPresent();
        }
    }

    @Test
    void indexesStayReadyWhenATestClearsItsRows() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "a"));
        server.clearRows();
        assertThat(users.findBy(EMAIL, "a")).isEmpty();
        assertTidy(users);
    }

    @Test
    void aRepairMendsASingleRawWrite() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "a"));
        table.upsertMerge(Entity.builder("t", "ann").set("Email", "b").build());
        assertThat(users.indexes().verify()).hasToString("1 rows, 1 incomplete, 1 stale entries");
        users.indexes().repair();
        assertTidy(users);
    }

    record Renamed(
            @PartitionKey String tenant,
            @RowKey String id,

            @Unique("Email") @Property(value = "Mail", formerly = "Email")
            String email) {}

    @Kind(value = "user", unmarked = Kind.Unmarked.OWN)
    record Marked(
            @PartitionKey String tenant,
            @RowKey String id,
            @Unique String email) {}

    @Kind("robot")
    record Robot(
            @PartitionKey String tenant,
            @RowKey String id,
            @Unique String email) {}

    @Test
    void kindsShareAnIndexAndAChangedDefinitionIsBuiltAnew() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "a", null, null, null, null));
        assertThat(created(Marked.class).findBy(Field.of(Marked::email), "a")).isPresent();
        assertThatThrownBy(() -> created(Robot.class).insert(new Robot("u", "r", "a")))
                .isInstanceOf(UniqueValueException.class);

        MappedTable<Renamed> renamed = created(Renamed.class);
        renamed.indexes().build();
        assertThat(renamed.findBy(Field.of(Renamed::email), "a")).isPresent();
        assertThat(table.indexTable().query().partitions(KeyRange.until("~")).count())
                .isOne();

        assertThat(renamed.indexes().drop("Email")).isTrue();
        assertThat(table.indexTable().query().partitions(KeyRange.until("~"))).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> renamed.findBy(Field.of(Renamed::email), "a"));
    }

    @Test
    void aLookupThatNoIndexAnswersIsRefused() {
        MappedTable<Visit> visits = MappedTable.of(table, Visit.class);
        Map<ThrowingCallable, String> calls = Map.of(
                () -> users.queryBy(Field.of(User::note), "n"), "No index of User answers a lookup by [note]",
                () -> users.queryBy(Filter.gt("roles", "a")), "No index",
                () -> users.queryBy(EMAIL.eq("a").or(EMAIL.eq("b"))), "No index",
                () -> visits.findBy(SLUG, "x"), "give the partition",
                () -> users.findBy(CITY, "Oslo"), "use queryBy",
                () -> users.queryBy(ROLES, Set.of("a")), "An element of roles has the type String",
                () -> users.findBy(EMAIL, null), "with null",
                () -> users.deleteAll(users.queryBy(CITY, "Oslo").scan()), "cannot go by a lookup");
        assertThat(requests(() -> calls.forEach((call, message) ->
                        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message))))
                .isZero();
    }

    record Muddled(
            @PartitionKey String p,
            @Index @Unique String both,
            @Index("a b") String spaced,
            @Index("x") String one,
            @Index("x") String two,
            @Index @ETag String etag) {}

    @Test
    void aBadDeclarationIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EntitySchema.of(Muddled.class))
                .withMessageContainingAll(
                        "declared in two ways",
                        "letters and digits",
                        "another index x part",
                        "only a property or a key");
    }

    @Test
    void aTransactionThatCannotCommitWritesNothing() {
        users.createIfMissing();
        users.insert(new User("t", "ann", "a"));
        User outdated = ann();
        users.upsert(new User("t", "ann", "b"));
        AtomicReference<Transaction<User>> leaked = new AtomicReference<>();
        Map<Consumer<Transaction<User>>, String> failing = Map.of(
                tx -> tx.put(outdated), "no longer has the ETag",
                tx -> tx.insert(new User("t", "ann", "c")), "exists",
                tx -> tx.put(new User("u", "bob", "c")), "stays in the partition",
                tx -> tx.on(MappedTable.of(table.indexTable(), User.class)), "stays in one table",
                tx -> tx.patch("nobody").set(CITY, "x").run(), "has no User",
                tx -> IntStream.range(0, 100).forEach(i -> tx.insert(new User("t", "r" + i, "m" + i))),
                        "at most 100 rows",
                tx -> IntStream.range(0, 50).forEach(i -> tx.insert(new User("t", "r" + i, "m" + i))),
                        "With their indexes and copies, these 51 writes come to 102");

        failing.forEach((work, message) -> {
            server.clearRequests();
            assertThatThrownBy(() -> users.inTransaction("t", tx -> {
                        leaked.set(tx);
                        tx.insert(new User("t", "first", "first"));
                        return run(() -> work.accept(tx));
                    }))
                    .hasMessageContaining(message);
            if (!message.equals("exists")) {
                assertThat(server.requests())
                        .allMatch(request -> request.method().equals("GET"));
            }
        });
        assertThat(users.query().map(User::email)).containsExactly("b");
        assertThatIllegalStateException().isThrownBy(() -> leaked.get().get("ann"));
        assertTidy(users);
    }

    @Test
    void anExceptionThatCameOfAnInconsistentViewIsNotThrown() {
        users.createIfMissing();
        users.transact(List.of(
                MappedWrite.insert(new User("t", "ann", "a1")), MappedWrite.insert(new User("t", "bob", "b1"))));
        AtomicInteger runs = new AtomicInteger();
        users.inTransaction("t", tx -> {
            String first = tx.get("ann").orElseThrow().email();
            if (runs.incrementAndGet() == 1) {
                users.transact(List.of(
                        MappedWrite.upsert(new User("t", "ann", "a2")),
                        MappedWrite.upsert(new User("t", "bob", "b2"))));
            }
            if (first.charAt(1) != tx.get("bob").orElseThrow().email().charAt(1)) {
                throw new IllegalStateException("out of balance");
            }
            return null;
        });
        assertThat(runs).hasValue(2);
    }

    record Sample(
            @PartitionKey String p,
            @Index @RowKey(width = 3) int id,
            @Unique String text,
            @Index("mixed") Double real,
            @Index(value = "mixed", order = 1) Instant at,
            @Index(value = "mixed", order = 2) UUID guid,
            @Index List<Long> numbers,
            @Index byte[] bytes,
            @Index @Default("MONDAY") DayOfWeek day,
            @Index Duration took,
            @Unique(inPartition = true) Boolean flag) {}

    @Test
    void entriesMarkersAndTicketsOfEarlierReleasesAreUnderstood() throws Exception {
        MappedTable<Sample> samples = MappedTable.of(table, Sample.class);
        Sample sample = new Sample(
                "p",
                7,
                "a/営" + "x".repeat(400),
                -1.5,
                Instant.EPOCH.plusMillis(1),
                null,
                List.of(0L, 120L),
                new byte[] {1, -1},
                null,
                Duration.ofHours(1),
                true);
        Golden.Writer writer = path -> {
            samples.createIfMissing();
            samples.insert(sample);
            table.upsert(IndexEntry.ticketOf(new EntityKey("p", "007")));
            Files.write(
                    path,
                    Stream.of(
                                    table.query(),
                                    table.query().rowKeys(KeyRange.prefix(IndexEntry.BOOKKEEPING)),
                                    table.indexTable().query())
                            .flatMap(Query::stream)
                            .map(EntityJson::write)
                            .toList());
        };
        for (Path file : Golden.all("indexes.jsonl", writer)) {
            List.of(table, table.indexTable()).forEach(Table::createIfMissing);
            for (String line : Files.readAllLines(file)) {
                Entity stored = EntityJson.read(line);
                (stored.partitionKey().equals("p") ? table : table.indexTable()).upsert(stored);
            }
            assertThat(samples.indexes().verify()).hasToString("1 rows, 0 incomplete, 1 stale entries");
            assertThat(samples.findBy(Field.of(Sample::text), sample.text()))
                    .map(Sample::numbers)
                    .contains(List.of(0L, 120L));
            samples.deleteIfExists("p", 7);
            assertTidy(samples);
        }
    }
}
