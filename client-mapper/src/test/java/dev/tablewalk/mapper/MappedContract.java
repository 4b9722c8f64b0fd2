package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.StaleEntityException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a mapped table does on every service. */
abstract class MappedContract {
    record Book(
            @PartitionKey String shelf,
            @RowKey(width = 7) long id,
            String title,
            Long pages,
            @ETag String etag,
            @Timestamp Instant written) {
        Book(long id, String title, Long pages) {
            this("s", id, title, pages, null, null);
        }

        Book with(String title, Long pages) {
            return new Book(shelf, id, title, pages, etag, written);
        }
    }

    record Event(
            @PartitionKey String department,
            @RowKey(order = 1, descending = true) Instant at,
            @RowKey(order = 2) UUID id,
            int n) {}

    record User(
            @PartitionKey String tenant,
            @RowKey String id,
            @CopyKey("byEmail") String email,

            @CopyKey(value = "byAge", width = 3, descending = true)
            Integer age,

            @ETag String etag) {
        User(String id, String email, Integer age) {
            this("t", id, email, age, null);
        }
    }

    record Timed(@PartitionKey String id, Duration took) {}

    sealed interface Part {}

    @Kind("order")
    record Order(
            @PartitionKey String customer,
            @RowKey(prefix = "o", width = 3) int id,
            BigDecimal total) implements Part {}

    @Kind("line")
    record Line(@PartitionKey String customer, @RowKey String id, ValuesTest.Colour colour) implements Part {}

    final List<String> operations = new CopyOnWriteArrayList<>();
    Table table;
    MappedTable<Book> books;
    MappedTable<User> users;

    abstract String connectionString();

    @BeforeEach
    void createTable() {
        table = TableService.builder()
                .connectionString(connectionString())
                .listener(attempt -> operations.add(attempt.operation()))
                .build()
                .table("t" + UUID.randomUUID().toString().replace("-", ""));
        books = MappedTable.of(table, Book.class);
        books.create();
        assertThat(List.of(books.exists(), books.createIfMissing())).containsExactly(true, false);
        users = MappedTable.of(table, User.class);
    }

    Map<String, Object> stored() {
        return table.get("s", "0000001").orElseThrow().properties();
    }

    Book book() {
        return books.get("s", 1).orElseThrow();
    }

    @Test
    void unknownColumnsSurviveAllButOverwrite() {
        table.insert(Entity.builder("s", "0000001")
                .set("Title", "a")
                .set("Pages", 1L)
                .set("Legacy", 7)
                .build());
        assertThat(book().written()).isNotNull();
        books.merge(book().with(null, 2L));
        assertThat(stored()).isEqualTo(Map.of("Title", "a", "Pages", 2L, "Legacy", 7));
        books.replace(book().with("b", null));
        assertThat(stored()).isEqualTo(Map.of("Title", "b", "Legacy", 7));
        Book updated = books.update("s", 1, old -> old.with(null, 3L));
        assertThat(stored()).isEqualTo(Map.of("Pages", 3L, "Legacy", 7));
        operations.clear();
        books.replace(updated.with("c", 4L));
        assertThat(operations).containsExactly("merge");
        books.upsert(new Book(1, "d", null));
        books.upsertMerge(new Book(1, null, 5L));
        assertThat(stored()).isEqualTo(Map.of("Title", "d", "Pages", 5L, "Legacy", 7));
        books.overwrite(book().with("e", null));
        assertThat(stored()).isEqualTo(Map.of("Title", "e"));
        books.delete(book());
        assertThat(books.deleteIfExists("s", 1)).isFalse();
    }

    @Test
    void aStaleObjectIsRefused() {
        books.upsert(new Book(1, "a", null));
        Book stale = book();
        books.upsert(new Book(1, "newer", 1L));
        List<Runnable> calls = List.of(
                () -> books.replace(stale),
                () -> books.replace(stale.with("x", 1L)),
                () -> books.merge(stale),
                () -> books.overwrite(stale),
                () -> books.delete(stale));
        for (Runnable call : calls) assertThatThrownBy(call::run).isInstanceOf(StaleEntityException.class);
        assertThat(catchThrowableOfType(
                                StaleEntityException.class,
                                () -> books.transact(
                                        List.of(MappedWrite.insert(new Book(2, "b", 1L)), MappedWrite.replace(stale))))
                        .writeIndex())
                .hasValue(1);
        assertThatThrownBy(() -> books.replace(new Book(1, "x", 1L))).hasMessageContaining("has no ETag");
        assertThatThrownBy(() -> books.update("s", 1, old -> new Book(2, "x", 1L)))
                .hasMessageContaining("cannot move");
        assertThatThrownBy(() -> books.update("s", 9, old -> old)).isInstanceOf(EntityNotFoundException.class);
        assertThat(books.query().map(Book::title)).containsExactly("newer");
    }

    @Test
    void filtersAreCheckedAndTakeTheStoredType() {
        books.transact(LongStream.rangeClosed(1, 20)
                .mapToObj(id -> MappedWrite.insert(new Book(id, "t" + id, id * 10)))
                .toList());
        assertThat(books.query().where(Filter.gt("pages", 180)))
                .hasToString("TABLE_SCAN of " + table.name() + " where Pages gt 180L")
                .hasSize(2);
        assertThat(books.query()
                        .where(Filter.gt("pages", 50))
                        .pageSize(2)
                        .scan()
                        .forEach(book -> assertThat(book.pages()).isGreaterThan(50)))
                .isEqualTo(15);
        assertThat(books.query().where(Filter.eq("Title", "t3")).map(Book::id)).containsExactlyInAnyOrder(3L);
        assertThat(books.partition("s").rowKeyBetween(9, 11).map(Book::id)).containsExactlyInAnyOrder(9L, 10L, 11L);
        assertThat(books.query()
                        .where(Filter.eq("shelf", "s").and(Filter.gt("id", 18)))
                        .plan())
                .isEqualTo(Query.Plan.RANGE);
        Map<String, Runnable> calls = Map.of(
                "no stored field \"titel\"; it has [shelf, id, title, pages]",
                () -> books.query().where(Filter.eq("titel", "x")),
                "Book.pages has the type Long, but was given the String",
                () -> books.query().where(Filter.eq("pages", "5")),
                "given the Double \"1.5\"",
                () -> books.get("s", 1.5),
                "A row is found by Book(shelf) and Book(id)",
                () -> books.get("s"),
                "only eq and ne",
                () -> MappedTable.of(table, Timed.class).query().where(Filter.gt("took", Duration.ZERO)),
                "later part",
                () -> MappedTable.of(table, Event.class).query().where(Filter.eq("id", new UUID(0, 0))));
        calls.forEach((message, call) ->
                assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message));
    }

    @Test
    void aSelectedObjectCannotEraseItsOtherFields() {
        books.insert(new Book(1, "a", 5L));
        Book partial = books.query().select("title").first().orElseThrow().with("b", null);
        assertThatThrownBy(() -> books.replace(partial)).hasMessageContaining("select");
        assertThatThrownBy(() -> books.upsert(partial)).hasMessageContaining("select");
        books.merge(partial);
        assertThat(stored()).isEqualTo(Map.of("Title", "b", "Pages", 5L));
    }

    @Test
    void descendingKeysAreQueriedInValueOrder() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no order");
        MappedTable<Event> events = MappedTable.of(table, Event.class);
        for (int n = 0; n < 6; n++) {
            events.insert(new Event(n % 2 == 0 ? "even" : "odd", Instant.ofEpochSecond(n), new UUID(0, n), n));
        }
        Instant two = Instant.ofEpochSecond(2);
        Partition<Event> all = events.mergePartitions(List.of("odd", "even"));
        assertThat(all.query().limit(3).map(Event::n)).containsExactly(5, 4, 3);
        assertThat(all.rowKeyBetween(two, two.plusSeconds(2)).map(Event::n)).containsExactly(4, 3, 2);
        assertThat(all.rowKeyUntil(two).select().map(Event::n)).containsExactly(1, 0);
        assertThat(all.with(two).rowKeyFrom(new UUID(0, 2)).map(Event::n)).containsExactly(2);
        assertThat(Stream.of(Filter.Operator.values())
                        .map(op -> all.query().where(Filter.compare("at", op, two)).map(Event::n).stream()
                                .toList()))
                .containsExactly(
                        List.of(2),
                        List.of(5, 4, 3, 1, 0),
                        List.of(5, 4, 3),
                        List.of(5, 4, 3, 2),
                        List.of(1, 0),
                        List.of(2, 1, 0));
        assertThat(events.get("even", List.of(two, new UUID(0, 2))))
                .isEqualTo(events.get("even", two, new UUID(0, 2)))
                .isPresent();
        assertThat(events.partitionKeys(String.class)).containsExactly("even", "odd");
    }

    @Test
    void badRowsStopAQueryOrGoToAHandler() {
        books.insert(new Book(1, "a", 1L));
        table.insert(Entity.builder("s", "0000002").set("Pages", "many").build());
        books.insert(new Book(3, "c", 1L));
        assertThatThrownBy(() -> books.query().forEach(book -> {})).isInstanceOf(EntityDataException.class);
        List<String> bad = new ArrayList<>();
        assertThat(books.onBadRow((row, error) -> bad.add(row.rowKey() + error.property())).query().limit(2).stream()
                        .map(Book::id))
                .containsExactlyInAnyOrder(1L, 3L);
        assertThat(bad).containsExactlyInAnyOrder("0000002Pages");
    }

    @Test
    void kindsShareATable() {
        MappedTable<Part> parts = MappedTable.of(table, Part.class);
        MappedTable<Line> lines = MappedTable.of(table, Line.class);
        Order order = new Order("c", 1, BigDecimal.TEN);
        Line line = new Line("c", "o!001!a", ValuesTest.Colour.RED);
        parts.transact(List.of(MappedWrite.insert(order), MappedWrite.insert(line)));
        assertThat(parts.partition("c")).containsExactlyInAnyOrder(order, line);
        assertThat(parts.query().where(Filter.eq("colour", "RED"))).containsExactlyInAnyOrder(line);
        assertThat(MappedTable.of(table, Order.class).query()).containsExactlyInAnyOrder(order);
        assertThat(lines.query().count()).isEqualTo(1);

        assertThat(lines.get("c", "o!001")).isEmpty();
        assertThat(lines.deleteIfExists("c", "o!001")).isFalse();
        assertThatThrownBy(() -> lines.overwrite(new Line("c", "o!001", null)))
                .hasMessageContaining("is no Line: its Kind is \"order\"");
        assertThatThrownBy(() -> parts.get("c", 1)).hasMessageContaining("different row keys");
    }

    List<String> rowKeys() {
        return table.query().stream()
                .map(Entity::key)
                .sorted()
                .map(EntityKey::rowKey)
                .toList();
    }

    @Test
    void copiesStayInStep() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        users.createIfMissing();
        operations.clear();
        users.insert(new User("", "a/b@example.com", 30));
        assertThat(operations).containsExactly("transact");
        users.insert(new User("営業", "z@example.com", 40));
        assertThat(rowKeys())
                .containsExactly(
                        "",
                        "~copy!byAge!959!営業",
                        "~copy!byAge!969!",
                        "~copy!byEmail!a.2Fb@example.2Ecom!",
                        "~copy!byEmail!z@example.2Ecom!営業",
                        "営業");
        assertThat(users.query().map(User::id)).containsExactly("", "営業");
        assertThat(users.query().count()).isEqualTo(2);
        assertThat(users.partition("t").by("byEmail").with("a/b@example.com"))
                .containsExactly(users.get("t", "").orElseThrow());
        assertThat(users.partition("t").by("byEmail").with("x").query().plan()).isEqualTo(Query.Plan.RANGE);
        assertThat(users.partition("t").by("byAge").rowKeyFrom(30).map(User::age))
                .containsExactly(40, 30);

        users.update("t", "", old -> new User("", "new@example.com", null));
        users.upsertMerge(new User("営業", null, 41));
        assertThat(rowKeys())
                .containsExactly(
                        "",
                        "~copy!byAge!958!営業",
                        "~copy!byEmail!new@example.2Ecom!",
                        "~copy!byEmail!z@example.2Ecom!営業",
                        "営業");
        assertThat(users.partition("t").by("byEmail").rowKeyPrefix("z"))
                .containsExactly(users.get("t", "営業").orElseThrow());

        users.delete(users.get("t", "").orElseThrow());
        assertThat(users.deleteIfExists("t", "営業")).isTrue();
        assertThat(rowKeys()).isEmpty();
    }

    record Counted(
            @PartitionKey String p,
            @RowKey String r,
            @Default("0") int votes) {}

    @Test
    void filtersSeeDefaultsAndAnyPrefix() {
        table.insert(Entity.builder("p", "www.old").build());
        table.insert(Entity.builder("p", "www0").set("Votes", 7).build());
        Query<String> keys = MappedTable.of(table, Counted.class).query().map(Counted::r);
        assertThat(keys.where(Filter.lt("votes", 5))).containsExactly("www.old");
        assertThat(keys.where(Filter.gt("votes", 5))).containsExactly("www0");
        assertThat(keys.where(Filter.startsWith("r", "www."))).containsExactly("www.old");
    }

    record Plain(@PartitionKey String tenant, @RowKey String id) {}

    @Test
    void copiesBearWithOtherWriters() {
        table.insert(
                Entity.builder("t", "old").set("Email", "a").set("Legacy", 1).build());
        users.update("t", "old", same -> same);
        assertThat(MappedTable.of(table, Plain.class).query()).containsExactly(new Plain("t", "old"));
        assertThat(table.deleteIfExists("t", "~copy!byEmail!a!old")).isTrue();
        users.upsert(new User("old", "b", null));
        assertThatThrownBy(() -> users.insert(new User("old", "c", 1))).isInstanceOf(EntityExistsException.class);
        assertThat(rowKeys()).containsExactly("old", "~copy!byEmail!b!old");
        assertThat(table.query().map(row -> row.getInt("Legacy"))).containsExactly(1, 1);
    }
}
