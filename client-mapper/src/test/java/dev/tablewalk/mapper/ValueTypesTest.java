package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys, value records, registered rules and JSON. */
class ValueTypesTest {
    static final Instant TIME = Instant.parse("2024-02-29T13:05:00Z");
    static final UUID ID = UUID.fromString("c9da6455-213d-42c9-9a79-3e9149a57833");

    static <T> Entity roundTrip(EntitySchema<T> schema, T object) {
        Entity row = schema.toEntity(object);
        assertThat(schema.fromEntity(row)).isEqualTo(object);
        return row;
    }

    @SuppressWarnings("unchecked")
    static <T> Entity roundTrip(T object) {
        return roundTrip(EntitySchema.of((Class<T>) object.getClass()), object);
    }

    record Diagnostic(
            @PartitionKey(format = KeyFormat.TICKS) Instant minute,

            @RowKey(order = 1, format = KeyFormat.REVERSE_TICKS, separator = "-")
            OffsetDateTime at,

            @RowKey(order = 2) UUID id) {}

    record Reading(
            @PartitionKey(order = 1, width = 2, separator = KeyFormat.NO_SEPARATOR, prefix = "r")
            String country,

            @PartitionKey(order = 2, pattern = "yyyyMMdd") LocalDate day,

            @RowKey(order = 1, format = KeyFormat.WITHOUT_HYPHENS, separator = ":")
            UUID id,

            @RowKey(order = 2, format = KeyFormat.EPOCH_MILLIS)
            Instant at) {}

    @Test
    void keysAreSpelledAsOtherProgramsSpellThem() {
        assertThat(roundTrip(new Diagnostic(TIME, TIME.atOffset(ZoneOffset.UTC), ID))
                        .key())
                .isEqualTo(new EntityKey("0638448087000000000", "2516930888999999999-" + ID));
        assertThat(roundTrip(new Reading("NL", LocalDate.of(2024, 2, 29), ID, TIME))
                        .key())
                .isEqualTo(new EntityKey("rNL20240229", "c9da6455213d42c99a793e9149a57833:1709211900000"));
    }

    record Bad(
            @PartitionKey(pattern = "dd-MM-yyyy") LocalDate day,

            @RowKey(order = 1, separator = KeyFormat.NO_SEPARATOR)
            String name,

            @RowKey(order = 2, format = KeyFormat.TICKS) String when,
            @Stored(EdmType.GUID) BigDecimal total,
            @Large int size,
            @Property(value = "A", formerly = "B") String a,
            String b) {}

    @Test
    void aBadClassFailsOnceWithAllItsProblems() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> EntitySchema.of(Bad.class))
                .withMessageContainingAll(
                        "would not sort by time",
                        "needs a fixed width",
                        "not for a String",
                        "cannot be stored as Edm.Guid",
                        "@Large is for",
                        "stored as B, and so is a");
    }

    record Money(long cents, String currency) {}

    record Code(Money inner) {}

    record Price(
            @PartitionKey Code code, Money amount, @Json Line line) {}

    record Line(int itemCount) {
        public boolean isBulk() {
            return itemCount > 10;
        }

        public List<String> getLabels() {
            return List.of("fixed");
        }
    }

    @Test
    void rulesCanBeRegisteredOnceForAType() {
        Converter<Money, String> text = Converter.of(
                String.class,
                money -> money.cents + money.currency,
                stored -> new Money(Long.parseLong(stored.replaceAll("\\D", "")), stored.replaceAll("\\d", "")));
        MappingOptions options = MappingOptions.defaults()
                .converter(
                        Money.class,
                        text.alsoReading(Converter.of(Long.class, Money::cents, cents -> new Money(cents, "EUR"))))
                .keyCodec(Money.class, Keys.padded(4).adapt(cents -> new Money(cents, "EUR"), Money::cents))
                .objectMapper(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
        EntitySchema<Price> schema = EntitySchema.of(Price.class, options);
        Price price = new Price(new Code(new Money(7, "EUR")), new Money(5, "EUR"), new Line(1));

        Entity row = roundTrip(schema, price);
        assertThat(List.of(row.partitionKey(), row.getString("Amount"))).containsExactly("0007", "5EUR");
        assertThat(row.getString("Line")).contains("\"item_count\":1");
        assertThat(schema.fromEntity(row.toBuilder().set("Amount", 5L).build())).isEqualTo(price);
    }

    static class Base<T> {
        @PartitionKey
        String id = "p";

        @Json
        List<T> items;
    }

    static class Basket extends Base<Line> {}

    @Test
    void jsonTakesDerivedGettersAndInheritedTypeArguments() {
        EntitySchema<Basket> schema = EntitySchema.of(Basket.class);
        Basket basket = new Basket();
        basket.items = List.of(new Line(11));
        Entity row = schema.toEntity(basket);

        assertThat(row.getString("Items")).contains("\"bulk\":true");
        assertThat(schema.fromEntity(row).items).isEqualTo(basket.items);
        assertThatThrownBy(() -> schema.fromEntity(row.toBuilder()
                        .set("Items", "[{\"itemCount\":1,\"other\":2}]")
                        .build()))
                .hasMessageContaining("other");
    }

    /** The tests' resources list it, so Jackson finds it. */
    public static class ClassPathModule extends com.fasterxml.jackson.databind.module.SimpleModule {
        private static final long serialVersionUID = 1L;

        public ClassPathModule() {
            addSerializer(Meddled.class, com.fasterxml.jackson.databind.ser.std.ToStringSerializer.instance);
        }
    }

    record Meddled(int a, int b) {}

    record Holder(@PartitionKey String id, @Json Meddled value) {}

    @Test
    void aModuleOnTheClassPathDoesNotChangeTheStoredJson() {
        assertThat(ObjectMapper.findModules()).hasAtLeastOneElementOfType(ClassPathModule.class);
        assertThat(roundTrip(new Holder("p", new Meddled(1, 2))).getString("Value"))
                .isEqualTo("{\"a\":1,\"b\":2}");
    }

    record Host(
            @PartitionKey(prefix = "h") String name,
            @RowKey(order = 1, separator = "_") String path,
            @RowKey(order = 2) String method,
            @Json Set<String> tags) {}

    @Test
    void aPrefixFindsItsRowsOnKeysOfSeveralPartsAndJsonIsRefused() {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            MappedTable<Host> hosts = MappedTable.of(
                    TableService.fromConnectionString(server.connectionString()).table("hosts"), Host.class);
            hosts.create();
            List<String> names = List.of("ww", "www", "www-x", "www.", "www.a", "www0", "x");
            names.forEach(name -> hosts.insert(new Host(name, name, "get", null)));
            for (Field<Host, String> field : List.of(Field.of(Host::name), Field.of(Host::path))) {
                assertThat(hosts.query().where(field.startsWith("www.")).map(Host::name))
                        .containsExactly("www.", "www.a");
                assertThat(hosts.query().where(Filter.not(field.lt("www/"))).map(Host::name))
                        .containsExactly("www0", "x");
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> hosts.query().where(Filter.eq("tags", Set.of("gift"))))
                    .withMessageContaining("filter(");
        }
    }

    @Test
    void aKotlinClassIsToldItsOwnFlag(@TempDir Path folder) throws Exception {
        Path source = Files.writeString(
                folder.resolve("Data.java"),
                "@kotlin.Metadata public class Data { @dev.tablewalk.mapper.PartitionKey final String id; Data(String id) { this.id = id; } }");
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> EntitySchema.of(loader.loadClass("Data")))
                    .withMessageContaining("-java-parameters");
        }
    }
}
