package dev.tablewalk.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeysTest {
    static final Instant TIME = Instant.parse("2024-02-29T13:05:00.1234567Z");

    /** Stored data: these never change. Each is also a row of the manual's table. */
    @Test
    void theDocumentedVectorsHold() throws IOException {
        List<String> keys = List.of(
                Keys.padded(7).encode(42L),
                Keys.padded(7).descending().encode(42L),
                Keys.int32().encode(42),
                Keys.int32().encode(-1),
                Keys.int32().encode(Integer.MIN_VALUE),
                Keys.int64().encode(42L),
                Keys.int64().encode(Long.MIN_VALUE),
                Keys.float64().encode(1.0),
                Keys.float64().encode(-1.0),
                Keys.float64().encode(Double.NaN),
                Keys.instant().encode(TIME),
                Keys.instant().descending().encode(TIME),
                Keys.reverseTicks().encode(Instant.EPOCH),
                Keys.date().encode(LocalDate.of(2024, 2, 29)),
                Keys.yearMonth().encode(YearMonth.of(2024, 2)),
                Keys.uuid().encode(new UUID(-1, 10)),
                Keys.uuid().descending().encode(new UUID(-1, 10)),
                Keys.text().encode("/a b.c?"),
                Keys.text().encode("営業#[~"),
                Keys.tuple(Keys.text(), Keys.padded(4)).encode("a!b", 42L),
                Keys.joined("_").of(Keys.verbatim(), Keys.padded(4)).encode("sales", 42L),
                HashBuckets.of(16).partition("orders", "123456789"),
                TimeBuckets.HOURS.partition(TIME));
        assertThat(keys)
                .containsExactly(
                        "0000042",
                        "9999957",
                        "10000000042",
                        "09999999999",
                        "07852516352",
                        "10000000000000000042",
                        "00776627963145224192",
                        "bff0000000000000",
                        "400fffffffffffff",
                        "fff8000000000000",
                        "2024-02-29T13:05:00.1234567Z",
                        "7975-97-70T86:94:99.8765432Z",
                        String.valueOf(3155378975999999999L - 621355968000000000L),
                        "2024-02-29",
                        "2024-02",
                        "ffffffff-ffff-ffff-0000-00000000000a",
                        "00000000-0000-0000-ffff-fffffffffff5",
                        ".2Fa\"20b.2Ec>3F",
                        "営業\"23[5B~7E",
                        "a\"21b!0042",
                        "sales_0042",
                        "orders!006",
                        "2024-02-29T13");
        assertThat(Files.readString(Project.root().resolve("docs/keys.md")))
                .contains(keys.stream().map(key -> "`" + key + "`").toList());
    }

    @Test
    void whatDoesNotFitNamesTheValueAndTheWayOut() {
        Map<String, Runnable> calls = Map.of(
                "-1 is negative and does not fit Keys.padded(3); use Keys.int64()",
                        () -> Keys.padded(3).encode(-1L),
                "1000 has 4 digits and does not fit Keys.padded(3); use a greater width",
                        () -> Keys.padded(3).encode(1000L),
                "\"42\" was not written by Keys.padded(3): its keys look like 000. Read it with",
                        () -> Keys.padded(3).decode("42"),
                "years 1 to 9999; use from or until", () -> Keys.instant().encode(Instant.MAX),
                "Keys.text() escapes it", () -> Keys.verbatim().encode("a?"),
                "surrogate", () -> Keys.text().encode("a\ud83d"),
                "\"a b\", clashes with the separator",
                        () -> Keys.tuple(Keys.verbatim(), Keys.int32()).encode("a b", 1),
                "\"a_\", clashes with the separator",
                        () -> Keys.joined("__")
                                .of(Keys.verbatim(), Keys.int32())
                                .encode("a_", 1),
                "backwards", () -> Keys.padded(3).descending().between(2L, 1L));
        calls.forEach((message, call) ->
                assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message));
    }

    @Test
    void unsoundRangesAreNotOffered() {
        Pair.Codec<String, Long> joined = Keys.joined("_").of(Keys.verbatim(), Keys.padded(4));
        Pair.Codec<Instant, Long> mixed = Keys.tuple(Keys.reverseTicks(), Keys.padded(4));
        List<Runnable> calls = List.of(
                () -> joined.first().from("a"),
                () -> joined.from(new Pair<>("a", 1L)),
                () -> mixed.until(new Pair<>(TIME, 1L)),
                () -> Keys.text().descending());
        for (Runnable call : calls) assertThatThrownBy(call::run).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void hashBucketsSpreadSequentialIds() {
        HashBuckets buckets = HashBuckets.of(16);
        Map<String, Long> sizes = IntStream.range(0, 16_000)
                .mapToObj(i -> buckets.partition("p", "order" + i))
                .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        assertThat(sizes).containsOnlyKeys(buckets.partitions("p"));
        assertThat(sizes.values()).allSatisfy(size -> assertThat(size).isBetween(850L, 1150L));
    }

    @Test
    void timeBucketsCoverBothEnds() {
        assertThat(TimeBuckets.MONTHS.covering(
                        Instant.parse("2023-12-31T23:59:59Z"), Instant.parse("2024-02-01T00:00:00Z")))
                .containsExactly("2023-12", "2024-01", "2024-02");
        assertThat(TimeBuckets.DAYS.covering(TIME, TIME.plus(11, ChronoUnit.HOURS)))
                .containsExactly("2024-02-29", "2024-03-01");
        assertThat(TimeBuckets.YEARS.covering(TIME, TIME)).containsExactly("2024");
        assertThatThrownBy(() -> TimeBuckets.HOURS.covering(Instant.EPOCH, TIME))
                .hasMessageContaining("over the limit");
    }
}
