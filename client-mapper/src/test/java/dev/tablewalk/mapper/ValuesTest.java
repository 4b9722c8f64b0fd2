package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.support.Golden;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
    enum Colour {
        RED,
        GREEN
    }

    record Address(String city, int zip) {}

    static final class Cents implements Converter<BigDecimal, Long> {
        public Class<Long> storedType() {
            return Long.class;
        }

        public Long toStored(BigDecimal value) {
            return value.movePointRight(2).longValueExact();
        }

        public BigDecimal fromStored(Long stored) {
            return BigDecimal.valueOf(stored, 2);
        }
    }

    record Everything(
            @PartitionKey String p,
            @RowKey String r,
            short small,
            byte tiny,
            float ratio,
            char letter,
            Colour colour,
            BigDecimal decimal,
            BigInteger integer,
            LocalDate date,
            LocalTime time,
            LocalDateTime local,
            YearMonth month,
            MonthDay day,
            Year year,
            OffsetDateTime offset,
            OffsetTime offsetTime,
            ZonedDateTime zoned,
            Duration duration,
            Period period,
            ZoneId zone,
            ZoneOffset shift,
            Optional<Long> some,
            Optional<UUID> none,
            OptionalInt count,
            @Flatten Address home,
            @Flatten Optional<Address> work,
            @Json List<Address> past,
            @Convert(Cents.class) BigDecimal price,
            @Property("Renamed") Boolean flag,
            @Ignore int scratch) {}

    /** Stored data: these forms never change. */
    @Test
    void everyTypeHasItsDocumentedFormAndComesBack() throws Exception {
        ZonedDateTime when = ZonedDateTime.parse("2024-10-27T02:30:00.123456789+01:00[Europe/Paris]");
        Everything all = new Everything(
                "p",
                "r",
                (short) -3,
                (byte) 4,
                0.1f,
                'あ',
                Colour.GREEN,
                new BigDecimal("12345678901234567890.10"),
                BigInteger.TEN.pow(20),
                when.toLocalDate(),
                when.toLocalTime(),
                when.toLocalDateTime(),
                YearMonth.of(12024, 1),
                MonthDay.from(when),
                Year.of(987),
                when.toOffsetDateTime(),
                when.toOffsetDateTime().toOffsetTime(),
                when,
                Duration.ofNanos(1),
                Period.ofMonths(14),
                when.getZone(),
                when.getOffset(),
                Optional.of(5L),
                Optional.empty(),
                OptionalInt.of(7),
                new Address("京都", 600),
                Optional.empty(),
                List.of(new Address("Oslo", 1)),
                new BigDecimal("9.99"),
                true,
                0);
        EntitySchema<Everything> schema = EntitySchema.of(Everything.class);
        Entity row = schema.toEntity(all);
        assertThat(row)
                .isEqualTo(Entity.builder("p", "r")
                        .set("Small", -3)
                        .set("Tiny", 4)
                        .set("Ratio", (double) 0.1f)
                        .set("Letter", "あ")
                        .set("Colour", "GREEN")
                        .set("Decimal", "12345678901234567890.10")
                        .set("Integer", "100000000000000000000")
                        .set("Date", "2024-10-27")
                        .set("Time", "02:30:00.123456789")
                        .set("Local", "2024-10-27T02:30:00.123456789")
                        .set("Month", "12024-01")
                        .set("Day", "--10-27")
                        .set("Year", 987)
                        .set("Offset", "2024-10-27T02:30:00.123456789+01:00")
                        .set("OffsetTime", "02:30:00.123456789+01:00")
                        .set("Zoned", "2024-10-27T02:30:00.123456789+01:00[Europe/Paris]")
                        .set("Duration", "PT0.000000001S")
                        .set("Period", "P14M")
                        .set("Zone", "Europe/Paris")
                        .set("Shift", "+01:00")
                        .set("Some", 5L)
                        .set("Count", 7)
                        .set("Home_City", "京都")
                        .set("Home_Zip", 600)
                        .set("Past", "[{\"city\":\"Oslo\",\"zip\":1}]")
                        .set("Price", 999L)
                        .set("Renamed", true)
                        .build());
        assertThat(schema.fromEntity(row)).isEqualTo(all);
        for (Path file : Golden.all("mapped-values.json", path -> Files.writeString(path, EntityJson.write(row)))) {
            assertThat(schema.fromEntity(EntityJson.read(Files.readString(file))))
                    .isEqualTo(all);
        }
    }

    record Eight(
            @PartitionKey String p,
            @RowKey String r,
            String s,
            boolean b,
            int i,
            long l,
            double d,
            Instant t,
            UUID g,
            byte[] x) {}

    @Test
    void theEightTypesAreStoredAsThemselves() {
        Eight eight = new Eight("p", "r", "s", true, 1, 2, 3, Instant.EPOCH, new UUID(1, 2), new byte[] {9});
        Entity row = EntitySchema.of(Eight.class).toEntity(eight);
        assertThat(row.properties().values().stream()
                        .map(value -> EdmType.of(value).orElseThrow()))
                .containsExactly(EdmType.values());
        assertThat(EntitySchema.of(Eight.class).fromEntity(row))
                .usingRecursiveComparison()
                .isEqualTo(eight);
    }

    record Strict(
            @PartitionKey String p,
            @RowKey(width = 3) int id,
            long total,
            Colour colour,
            Float ratio,
            Byte tiny,
            @Flatten Address home,
            @Json Address json,
            @Default("RED") Colour fallback) {
        Strict {
            if (total < 0) throw new IllegalArgumentException("negative total");
        }
    }

    static Entity.Builder good() {
        return Entity.builder("eu", "042").set("Total", 1);
    }

    @Test
    void olderRowsGetDefaultsAndWidening() {
        assertThat(EntitySchema.of(Strict.class).fromEntity(good().build()))
                .isEqualTo(new Strict("eu", 42, 1, null, null, null, null, null, Colour.RED));
    }

    static Stream<Arguments> badRows() {
        return Stream.of(
                Arguments.of(
                        good().remove("Total"), "Strict.total (long, stored as Edm.Int64): property Total is absent"),
                Arguments.of(
                        good().set("Total", "1"),
                        "Strict.total (long, stored as Edm.Int64): property Total holds Edm.String"),
                Arguments.of(good().set("Total", 1.5), "holds the Edm.Double \"1.5\": the field cannot hold it"),
                Arguments.of(
                        good().set("Colour", "BLUE"),
                        "(Colour, stored as Edm.String): property Colour holds the Edm.String \"BLUE\": the known names are [RED, GREEN]"),
                Arguments.of(good().set("Ratio", 0.1), "a float would round it"),
                Arguments.of(good().set("Tiny", 300), "Strict.tiny"),
                Arguments.of(good().set("Home_City", "Oslo"), "Strict.home.zip"),
                Arguments.of(good().set("Json", "{\"city\":\"Oslo\"}"), "Strict.json"),
                Arguments.of(good().set("Total", -1), "negative total"),
                Arguments.of(good().key("eu", "42"), "not written by Keys.padded(3)"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badRows")
    void aBadRowNamesItselfAndTheField(Entity.Builder row, String message) {
        assertThatThrownBy(() -> EntitySchema.of(Strict.class).fromEntity(row.build()))
                .isInstanceOf(EntityDataException.class)
                .hasMessageContaining("(\"eu\", ")
                .hasMessageContaining(message);
    }
}
