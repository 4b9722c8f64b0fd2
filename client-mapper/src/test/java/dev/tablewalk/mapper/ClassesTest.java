package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ClassesTest {
    @Naming(Naming.Policy.SNAKE_CASE)
    abstract static class Base<K> {
        @PartitionKey
        private String tenant;

        @RowKey
        private K id;

        @ETag
        String etag;

        transient Object cache = new Object();
    }

    static class Bean extends Base<UUID> {
        private String homePageURL;
        private int age;
        private transient int sets;

        @Property("Years")
        public int getAge() {
            return age;
        }

        public Bean setAge(int age) {
            this.age = age;
            sets++;
            return this;
        }

        public Optional<String> getHomePageURL() {
            return Optional.ofNullable(homePageURL);
        }
    }

    @Test
    void aBeanInheritsItsKeysAndNaming() {
        Entity row = Entity.builder("t", new UUID(0, 1).toString())
                .set("home_page_url", "u")
                .set("Years", 3)
                .etag("e")
                .build();
        Bean bean = EntitySchema.of(Bean.class).fromEntity(row);
        assertThat(bean).extracting("id", "etag", "age", "sets").containsExactly(new UUID(0, 1), "e", 3, 1);
        assertThat(EntitySchema.of(Bean.class).toEntity(bean)).isEqualTo(row);
    }

    static class SubBean extends Bean {
        String extra;
    }

    @Test
    void aSubclassIsNotSilentlyCutDown() {
        assertThatThrownBy(() -> EntitySchema.of(Bean.class).toEntity(new SubBean()))
                .hasMessageContaining("SubBean is not mapped");
    }

    static final class Immutable {
        @PartitionKey
        private final String first;

        @RowKey
        private final String second;

        Immutable(String second, String first) {
            this.first = first;
            this.second = second;
        }
    }

    static final class Named {
        @PartitionKey
        private final String first;

        @RowKey
        private final String second;

        Named() {
            this("", "");
        }

        @Creator({"second", "first"})
        Named(String a, String b) {
            first = b;
            second = a;
        }
    }

    @Test
    void constructorsAreMatchedByName() {
        for (Class<?> type : List.of(Immutable.class, Named.class)) {
            assertThat(EntitySchema.of(type).fromEntity(Entity.builder("1", "2").build()))
                    .extracting("first", "second")
                    .containsExactly("1", "2");
        }
    }

    static final class Ticks implements Supplier<KeyCodec<Instant>> {
        public KeyCodec<Instant> get() {
            return Keys.reverseTicks();
        }
    }

    record Keyed(
            @PartitionKey(order = 2, width = 4) long n,
            @PartitionKey(order = 1, separator = "_") String team,

            @RowKey(order = 1, codec = Ticks.class, prefix = "log")
            Instant at,

            @RowKey(order = 2) String url,
            @RowKey(order = 3, descending = true) int signed) {}

    @Test
    void keysAreComposed() {
        Keyed keyed = new Keyed(42, "sales", Instant.EPOCH, "/a", -1);
        Entity row = EntitySchema.of(Keyed.class).toEntity(keyed);
        assertThat(row)
                .isEqualTo(Entity.builder("sales_0042", "log!2534023007999999999!.2Fa!90000000000")
                        .build());
        assertThat(EntitySchema.of(Keyed.class).fromEntity(row)).isEqualTo(keyed);
        assertThatThrownBy(() -> EntitySchema.of(Keyed.class).toEntity(new Keyed(1, null, Instant.EPOCH, "", 0)))
                .hasMessageContaining("Keyed.team")
                .hasMessageContaining("null");
    }

    record Bad(
            @RowKey(descending = true) String a,
            @RowKey(width = 3) UUID b,
            List<String> tags,
            @ETag int version,
            @Property("x-y") String odd,
            String same,
            @Property("Same") String twin,
            @Default("many") int count,
            @Flatten Bad self,
            Instant timestamp,
            @Convert(ValuesTest.Cents.class) String price,
            @CopyKey(value = "c", codec = Ticks.class) long wrong,
            @Json @Flatten Object both) {}

    @Test
    void aBadClassHearsAllItsProblemsAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EntitySchema.of(Bad.class))
                .withMessageContainingAll(
                        "no field is the @PartitionKey",
                        "Bad.a: Keys.text() cannot descend",
                        "Bad.b: another @RowKey part has order 0",
                        "Bad.b: width is for",
                        "Bad.tags: the service has no type for java.util.List",
                        "Bad.version: an ETag must be a String",
                        "Bad.odd: \"x-y\" is not a legal",
                        "Bad.twin: it is stored as Same, and so is same",
                        "Bad.count: its default",
                        "Bad.self: it holds its own class",
                        "Bad.timestamp: The property name \"Timestamp\"",
                        "Bad.price: Cents is for java.math.BigDecimal",
                        "Bad.wrong: Ticks is for java.time.Instant",
                        "Bad.both: @Flatten and @Json exclude");
    }

    sealed interface Family {}

    record Unmarked(@PartitionKey String p, @RowKey String r) implements Family {}

    @Kind("other")
    record Other(@PartitionKey long p, @RowKey String r) implements Family {}

    @Test
    void kindsMustAgree() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EntitySchema.of(Family.class))
                .withMessageContainingAll("Unmarked: it needs a @Kind", "partition key differs");
    }
}
