package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.EdmType;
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
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables that other programs write, and the verbs for them, on every service. */
abstract class SharedTableContract {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    record TenantId(String value) {}

    record OrderId(UUID value) {}

    record Address(String city, String zip) {}

    record Order(
            @PartitionKey TenantId tenant,
            @RowKey(format = KeyFormat.UPPER_CASE) OrderId id,

            @Stored(value = EdmType.STRING, alsoReads = EdmType.INT32)
            Status status,

            @Stored(
                    value = EdmType.STRING,
                    alsoReads = {EdmType.DOUBLE, EdmType.INT32})
            BigDecimal total,

            @Stored(EdmType.DATE_TIME) OffsetDateTime paidAt,

            @Stored(value = EdmType.STRING, alsoReads = EdmType.INT64)
            Duration waited,

            @Property(value = "Comment", formerly = "Note") String comment,
            Integer visits,
            @ETag String etag) {
        Order visited() {
            return new Order(tenant, id, status, total, paidAt, waited, comment, 1, etag);
        }
    }

    record Plain(
            @PartitionKey String id,
            Long qty,
            OffsetDateTime at,
            LocalDate day,
            Date old,
            String name,
            @ETag String etag) {
        Plain with(OffsetDateTime time, String changed) {
            return new Plain(id, qty, time, day, old, changed, etag);
        }
    }

    record Person(
            @PartitionKey String club,
            @RowKey String id,
            int age,
            String nick,
            @Flatten Address home,
            @ETag String etag) {}

    record Member(
            @PartitionKey String club,
            @RowKey String id,
            @CopyKey("byMail") String mail,
            Integer age,
            @Timestamp Instant written) {
        Member {
            requireNonNull(written);
        }

        Member(String id, String mail, int age) {
            this("c", id, mail, age, Instant.EPOCH);
        }
    }

    @Kind("guest")
    record Guest(@PartitionKey String club, @RowKey String id) {}

    record Document(
            @PartitionKey String id,
            @Large String text,
            @Large byte[] bytes,
            String title,
            @ETag String etag) {}

    record Price(
            @PartitionKey String id,

            @Stored(value = EdmType.DOUBLE, alsoReads = EdmType.STRING)
            BigDecimal amount,

            String name,
            @ETag String etag) {}

    record Size(String unit, int count) {}

    record Parcel(@PartitionKey String id, @Flatten Size size) {}

    static final TenantId TENANT = new TenantId("t");
    static final Instant NOON = Instant.parse("2024-02-29T12:00:00.1234567Z");
    static final Field<Person, Integer> AGE = Field.of(Person::age);
    static final Field<Person, String> NICK = Field.of(Person::nick);

    final List<String> operations = new CopyOnWriteArrayList<>();
    Table table;

    abstract String connectionString();

    @BeforeEach
    void createTable() {
        table = TableService.builder()
                .connectionString(connectionString())
                .listener(attempt -> operations.add(attempt.operation()))
                .build()
                .table("t" + UUID.randomUUID().toString().replace("-", ""));
        table.create();
    }

    <T> MappedTable<T> mapped(Class<T> type) {
        return MappedTable.of(table, type);
    }

    void put(String partition, String row, Map<String, ?> values) {
        Entity.Builder entity = Entity.builder(partition, row);
        values.forEach(entity::set);
        table.upsert(entity.build());
    }

    Map<String, Object> stored(String partition, String row) {
        return table.get(partition, row).orElseThrow().properties();
    }

    List<String> operationsOf(Runnable call) {
        operations.clear();
        call.run();
        return List.copyOf(operations);
    }

    static OrderId id(int number) {
        return new OrderId(new UUID(-1, number));
    }

    static String key(int number) {
        return id(number).value().toString().toUpperCase(Locale.ROOT);
    }

    /** As .NET's older and newer SDKs write them, then Node and then Python. */
    static final List<Map<String, Object>> SHAPES = List.of(
            Map.of(
                    "Status",
                    1,
                    "Total",
                    "19.990",
                    "PaidAt",
                    NOON,
                    "Waited",
                    "1.02:03:04.5000000",
                    "Comment",
                    "a",
                    "Extra",
                    7L),
            Map.of("Status", "SHIPPED", "Total", 19.99, "PaidAt", NOON.plusSeconds(1), "Waited", "PT26H3M4.5S"),
            Map.of("Status", "PAID", "Total", 100, "Comment", "b"),
            Map.of("Status", 0, "Total", "5", "Waited", 10_000_000L));

    MappedTable<Order> seedOrders() {
        for (int i = 0; i < SHAPES.size(); i++) put("t", key(i), SHAPES.get(i));
        return mapped(Order.class);
    }

    @Test
    void noVerbChangesAColumnThatWasLeftAlone() {
        MappedTable<Order> orders = mapped(Order.class);
        List<Consumer<Order>> verbs = List.of(
                read -> orders.replace(read.visited()),
                read -> orders.merge(read.visited()),
                read -> orders.upsert(read.visited()),
                read -> orders.upsertMerge(read.visited()),
                read -> orders.update(TENANT, read.id(), Order::visited),
                read -> orders.compute(
                        TENANT, read.id(), old -> old.orElseThrow().visited()),
                read -> orders.patch(TENANT, read.id())
                        .set(Field.of(Order::visits), 1)
                        .run(),
                read -> orders.transact(List.of(MappedWrite.replace(read.visited()))));
        for (Consumer<Order> verb : verbs) {
            seedOrders().query().forEach(verb);
            for (int i = 0; i < SHAPES.size(); i++) {
                assertThat(stored("t", key(i)))
                        .containsAllEntriesOf(SHAPES.get(i))
                        .containsEntry("Visits", 1);
                assertThat(stored("t", key(i)).keySet())
                        .filteredOn(name -> !name.equals("Note") && !name.startsWith("TablewalkRenamed"))
                        .hasSize(SHAPES.get(i).size() + 1);
            }
        }
    }

    @Test
    void aChangedValueTakesTheDeclaredForm() {
        mapped(Order.class)
                .insert(new Order(
                        TENANT,
                        id(0),
                        Status.PAID,
                        new BigDecimal("1E+3"),
                        NOON.atOffset(ZoneOffset.ofHours(9)),
                        Duration.parse("-PT26H3M4.5S"),
                        null,
                        null,
                        null));
        assertThat(stored("t", key(0)))
                .isEqualTo(Map.of("Status", "PAID", "Total", "1000", "PaidAt", NOON, "Waited", "-1.02:03:04.5000000"));
    }

    @Test
    void aFilterGoesByValueInEveryStoredType() {
        MappedTable<Order> orders = seedOrders();
        put("t", key(4), Map.of("Note", "a"));
        put("t", key(5), Map.of("Note", "a", "Comment", "c"));
        Field<Order, BigDecimal> total = Field.of(Order::total);
        Field<Order, Status> status = Field.of(Order::status);
        Map<Filter, List<Integer>> expected = Map.of(
                status.eq(Status.PAID), List.of(0, 2),
                status.gt(Status.NEW), List.of(0, 1, 2),
                Filter.not(status.eq(Status.PAID)), List.of(1, 3, 4, 5),
                total.eq(new BigDecimal("19.99")), List.of(0, 1),
                total.gt(BigDecimal.TEN).and(status.ne(Status.SHIPPED)), List.of(0, 2),
                Field.of(Order::paidAt).gt(NOON.plusMillis(5).atOffset(ZoneOffset.ofHours(9))), List.of(1),
                Field.of(Order::waited)
                                .lt(Duration.ofHours(1))
                                .or(Field.of(Order::id).eq(id(5))),
                        List.of(3, 5),
                Field.of(Order::comment).eq("a"), List.of(0, 4));
        expected.forEach((filter, numbers) -> {
            assertThat(orders.query()
                            .where(filter)
                            .select(Field.of(Order::visits))
                            .map(Order::id))
                    .as(filter.toString())
                    .containsExactlyInAnyOrderElementsOf(
                            numbers.stream().map(SharedTableContract::id).toList());
            assertThat(orders.query().where(filter).count()).isEqualTo(numbers.size());
        });
    }

    @Test
    void aFormerNameIsReadAndThenKeptInStep() {
        MappedTable<Order> orders = mapped(Order.class);
        put("t", key(0), Map.of("Note", "a"));
        assertThat(orders.update(TENANT, id(0), Order::visited).comment()).isEqualTo("a");
        assertThat(stored("t", key(0))).containsAllEntriesOf(Map.of("Comment", "a", "Note", "a", "Visits", 1));

        put("t", key(0), Map.of("Note", "a", "Comment", "b"));
        orders.patch(TENANT, id(0)).remove(Field.of(Order::comment)).run();
        assertThat(stored("t", key(0))).isEmpty();
    }

    @Test
    void aClassThatDeclaresNothingLeavesAnInt32AndADateTimeAsTheyAre() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        Map<String, Object> foreign =
                Map.of("Qty", 5, "At", NOON, "Day", Instant.parse("2024-02-29T00:00:00Z"), "Old", NOON, "Name", "a");
        put("p", "", foreign);
        MappedTable<Plain> plain = mapped(Plain.class);
        Plain read = plain.get("p").orElseThrow();
        assertThat(plain.query()
                        .where(Field.of(Plain::day)
                                .ge(LocalDate.of(2024, 2, 29))
                                .and(Field.of(Plain::at).eq(read.at()))))
                .containsExactly(read);

        String etag = plain.replace(read.with(read.at(), "b"));
        plain.replace(new Plain("p", 5L, read.at().plusDays(1), read.day(), read.old(), "a", etag));

        Map<String, Object> expected = new HashMap<>(foreign);
        expected.put("At", NOON.plus(Duration.ofDays(1)));
        assertThat(stored("p", "")).isEqualTo(expected);
    }

    @Test
    void aPropertyInAnotherLetterCaseIsAnErrorAndGetsNoTwin() {
        put("c", "a", Map.of("Age", 1, "nick", "x"));
        MappedTable<Person> people = mapped(Person.class);
        assertThatThrownBy(() -> people.get("c", "a"))
                .isInstanceOf(EntityDataException.class)
                .hasMessageContaining("@Property(\"nick\")");
        assertThatThrownBy(() -> people.upsert(new Person("c", "a", 2, "y", null, null)))
                .isInstanceOf(EntityDataException.class);
        assertThat(stored("c", "a")).doesNotContainKey("Nick");
    }

    @Test
    void aPatchChangesOnlyItsFields() {
        MappedTable<Person> people = mapped(Person.class);
        String etag = people.insert(new Person("c", "a", 30, "x", new Address("Rome", "1"), null));
        Field<Person, Address> home = Field.of(Person::home);

        assertThat(operationsOf(() -> people.patch("c", "a")
                        .set(NICK, "y")
                        .set(home.then(Address::zip), "2")
                        .ifMatch(etag)
                        .run()))
                .containsExactly("merge");
        assertThat(stored("c", "a")).isEqualTo(Map.of("Age", 30, "Nick", "y", "Home_City", "Rome", "Home_Zip", "2"));
        people.patch("c", "a").remove(NICK).set(home, new Address("Oslo", null)).run();
        assertThat(stored("c", "a")).isEqualTo(Map.of("Age", 30, "Home_City", "Oslo"));

        for (Patch<Person> patch : List.of(
                people.patch("c", "a").set(AGE, 1), people.patch("c", "a").remove(NICK))) {
            assertThatThrownBy(patch.ifMatch(etag)::run).isInstanceOf(StaleEntityException.class);
            assertThatThrownBy(() -> patch.ifMatch(" "))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("leave ifMatch out");
        }
        for (Patch<Person> patch : List.of(
                people.patch("c", "none").set(AGE, 1), people.patch("c", "none").remove(NICK))) {
            assertThatThrownBy(patch::run).isInstanceOf(EntityNotFoundException.class);
        }
        for (Patch<Person> patch : List.of(
                people.patch("c", "a"),
                people.patch("c", "a").remove(AGE),
                people.patch("c", "a").set(Field.of(Person::id), "b"))) {
            assertThatIllegalArgumentException().isThrownBy(patch::run);
        }
    }

    @Kind("priced")
    record Priced(@PartitionKey String id, BigDecimal price, String name) {}

    @Test
    void aPatchSucceedsBesideAnUnreadableColumnAndOnASelectionsEtag() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        put("p", "", Map.of("Kind", "priced", "Price", "n/a"));
        mapped(Priced.class).patch("p").set(Field.of(Priced::name), "x").run();
        assertThat(stored("p", "")).containsEntry("Name", "x").containsEntry("Price", "n/a");

        MappedTable<Person> people = mapped(Person.class);
        people.insert(new Person("c", "a", 30, "x", null, null));
        people.patch("c", "a")
                .set(AGE, 31)
                .ifMatch(people.select(NICK).get("c", "a").orElseThrow().etag())
                .run();
        assertThat(stored("c", "a")).containsEntry("Age", 31);
    }

    List<String> rowKeys() {
        return table.query().stream()
                .map(Entity::key)
                .sorted()
                .map(EntityKey::rowKey)
                .toList();
    }

    @Test
    void patchComputeAndDeleteAllKeepCopiesInStep() {
        MappedTable<Member> members = mapped(Member.class);
        for (int i = 0; i < 2; i++) {
            Member stored = members.compute(
                    "c",
                    "a",
                    old -> old.map(member -> new Member("a", member.mail(), member.age() + 1))
                            .orElse(new Member("a", "m", 1)));
            assertThat(stored)
                    .isEqualTo(members.get("c", "a").orElseThrow())
                    .extracting(Member::age)
                    .isEqualTo(i + 1);
        }
        members.patch("c", "a").set(Field.of(Member::mail), "n").run();
        members.insert(new Member("b", "o", 9));
        members.insert(new Member("c", "p", 1));
        assertThat(members.partition("c").by("byMail").query().map(Member::mail))
                .containsExactly("n", "o", "p");
        table.deleteIfExists("c", "~copy!byMail!p!c");

        assertThat(members.deleteAll(
                        members.query().where(Field.of(Member::age).lt(5)).scan()))
                .isEqualTo(2);
        assertThat(rowKeys()).containsExactly("b", "~copy!byMail!o!b");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> members.deleteAll(
                        members.partition("c").by("byMail").query().scan()));
        assertThat(members.deleteAll(
                        members.query().filter(member -> member.age() > 50).scan()))
                .isZero();
    }

    @Test
    void getAllAndSelectSeeOnlyTheirOwnRowsAndFields() {
        MappedTable<Person> people = mapped(Person.class);
        people.insert(new Person("c", "a", 1, "x", new Address("Rome", "1"), null));
        mapped(Guest.class).insert(new Guest("c", "g"));

        assertThat(mapped(Guest.class).getAll("c", List.of("a", "g", "none"))).containsOnlyKeys("g");
        assertThat(people.select(NICK).getAll(List.of(List.of("c", "a"))).values())
                .singleElement()
                .matches(person -> person.nick().equals("x") && person.home() == null);
        Person part = people.select(Field.of(Person::id)).get("c", "a").orElseThrow();
        assertThat(part.nick()).isNull();
        assertThatIllegalArgumentException().isThrownBy(() -> people.replace(part));
        assertThat(mapped(Guest.class).deleteAll(mapped(Guest.class).query().scan()))
                .isOne();
        assertThat(rowKeys()).containsExactly("a");
    }

    @Test
    void aBulkWriterRespectsKindsCopiesAndOrder() {
        MappedTable<Member> members = mapped(Member.class);
        try (MappedBulkWriter<Member> out = members.bulkWriter()) {
            for (int i = 0; i < 90; i++) out.upsert(new Member("m" + i % 70, "mail" + i, i));
        }
        assertThat(members.partition("c").by("byMail").query().map(Member::age))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(20, 90).boxed().toList());
        assertThat(rowKeys()).hasSize(140);

        List<Guest> refused = new ArrayList<>();
        MappedBulkWriter<Guest> guests = mapped(Guest.class).bulkWriter((guest, cause) -> refused.add(guest));
        Stream.of("g1", "m5", "g2").forEach(id -> guests.upsert(new Guest("c", id)));
        guests.insert(new Guest("c", "m6"));
        guests.close();
        assertThat(refused).containsExactlyInAnyOrder(new Guest("c", "m5"), new Guest("c", "m6"));
        assertThat(List.of(guests.written(), guests.failed())).containsOnly(2L);

        MappedBulkWriter<Guest> unhandled = mapped(Guest.class).bulkWriter();
        unhandled.insert(new Guest("c", "g1"));
        assertThat(catchThrowableOfType(BulkWriteException.class, unhandled::close)
                        .failures())
                .singleElement()
                .matches(failure -> failure.cause() instanceof EntityExistsException);
    }

    @Test
    void aLargeValueStaysWholeAsItGrowsAndShrinks() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        MappedTable<Document> documents = mapped(Document.class);
        put("d", "", Map.of("Text", "from before it was large"));
        assertThat(documents.get("d").orElseThrow().text()).startsWith("from before");
        for (int length : new int[] {100_000, 9_143, 0, 105_000, 3}) {
            // Azurite counts the Base64, so it takes only three quarters of a MiB. Seven bytes, so that characters
            // straddle the pieces.
            String text = "営😀".repeat(length);
            documents.upsertMerge(new Document("d", text, null, "title", null));
            assertThat(documents
                            .select(Field.of(Document::text))
                            .get("d")
                            .orElseThrow()
                            .text())
                    .isEqualTo(text);
            assertThat(stored("d", "")).hasSize(length < 10_000 ? 2 : 2 + (7 * length + 63_999) / 64_000);
        }
        documents.update("d", old -> new Document("d", null, new byte[700_000], null, null));
        documents.patch("d").set(Field.of(Document::bytes), new byte[] {1}).run();
        assertThat(documents.get("d").orElseThrow())
                .matches(read -> read.text() == null && Arrays.equals(read.bytes(), new byte[] {1}));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> documents.insert(new Document("e", "x".repeat(1_100_000), null, null, null)))
                .withMessageContainingAll("Text", "1 MiB");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> documents.query().where(Field.of(Document::text).eq("x")))
                .withMessageContaining("filter(");
    }

    @Test
    void aLargeValueWithADamagedPieceIsAnError() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        Entity whole =
                EntitySchema.of(Document.class).toEntity(new Document("d", "x".repeat(130_000), null, null, null));
        for (Entity.Builder damaged : List.of(
                whole.toBuilder().remove("Text_1"),
                whole.toBuilder().remove("Text_2"),
                whole.toBuilder().set("Text_2", new byte[5]))) {
            table.upsert(damaged.build());
            assertThatThrownBy(() -> mapped(Document.class).get("d"))
                    .isInstanceOf(EntityDataException.class)
                    .hasMessageContaining("is damaged");
        }
    }

    @Test
    void aValueThatItsWrittenTypeCannotHoldStaysUntilItIsChanged() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        String digits = "0.12345678901234567890123";
        table.insert(Entity.builder("p", "").set("Amount", digits).build());
        MappedTable<Price> prices = mapped(Price.class);

        Price updated = prices.update("p", old -> new Price("p", old.amount(), "one", old.etag()));
        prices.replace(new Price("p", updated.amount(), "two", updated.etag()));
        assertThat(stored("p", "")).isEqualTo(Map.of("Amount", digits, "Name", "two"));

        Price other = new Price("p", new BigDecimal(digits + "4"), "three", null);
        Price fresh = new Price("q", other.amount(), "three", null);
        for (Runnable write : List.<Runnable>of(
                () -> prices.update("p", old -> other),
                () -> prices.upsert(other),
                () -> prices.overwrite(other),
                () -> prices.upsert(fresh),
                () -> prices.insert(fresh),
                () -> prices.patch("p")
                        .set(Field.of(Price::amount), other.amount())
                        .run())) {
            assertThatIllegalArgumentException()
                    .isThrownBy(write::run)
                    .withMessageContaining("Cannot store Price.amount");
        }
    }

    @Test
    void aPatchDoesNotLeaveANestedValueWithoutItsPrimitive() {
        assumeTrue(table.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        MappedTable<Parcel> parcels = mapped(Parcel.class);
        parcels.insert(new Parcel("p", null));
        Patch<Parcel> unit = parcels.patch("p").set(Field.of(Parcel::size).then(Size::unit), "kg");

        assertThatIllegalArgumentException().isThrownBy(unit::run).withMessageContaining("size.count");
        parcels.upsert(new Parcel("p", new Size("g", 5)));
        unit.run();
        assertThat(parcels.get("p")).contains(new Parcel("p", new Size("kg", 5)));
    }
}
