package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever an export writes imports again, equal. */
class RoundTripTest extends JobTest {
    static final List<String> NAMES = List.of(
            "A",
            "a",
            "etag",
            "ETag",
            "timestamp",
            "TableTimestamp",
            "partitionKey",
            "rowKey",
            "value",
            "items",
            "Properties",
            "type",
            "_",
            "営業",
            "sep",
            "NULL",
            "rowkey",
            "odata");
    static final List<String> TEXT = List.of(
            "",
            " ",
            "\"",
            "'",
            ",",
            ";",
            "\t",
            "\r",
            "\n",
            "\r\n",
            "=",
            "+",
            "-",
            "@",
            "1,2",
            "1.234",
            "007",
            "null",
            "true",
            "NaN",
            "\\",
            "/Date(5)/",
            "\ufeff",
            "\0",
            "\u0085",
            "\u2028",
            "Ã©",
            "\ufffd",
            "😀",
            "営",
            "W/\"datetime'x'\"",
            "2024-02-29T13:05:00Z",
            "#",
            "sep=;",
            "*",
            "{",
            "[");

    static <T> T any(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String text(Random random) {
        return Stream.generate(() -> any(TEXT, random))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining());
    }

    static Object value(Random random) {
        return switch (random.nextInt(10)) {
            case 0 -> any(List.of(0, -1, 1234, Integer.MIN_VALUE), random);
            case 1 -> any(List.of(5L, Long.MAX_VALUE, random.nextLong()), random);
            case 2 ->
                any(
                        List.of(
                                1.234,
                                5.0,
                                1e300,
                                Double.MIN_VALUE,
                                Double.NaN,
                                Double.NEGATIVE_INFINITY,
                                random.nextGaussian()),
                        random);
            case 3 -> random.nextBoolean();
            case 4 ->
                Instant.parse(any(
                        List.of("1601-01-01T00:00:00Z", "9999-12-31T23:59:59.9999999Z", "2024-01-02T00:00:00Z"),
                        random));
            case 5 -> new UUID(random.nextLong(), random.nextLong());
            case 6 -> text(random).getBytes(UTF_8);
            default -> text(random);
        };
    }

    static String key(Random random) {
        return text(random).replaceAll("[/\\\\#?\\p{Cc}]", "");
    }

    /** -Droundtrip.tables=3000 makes a longer run. */
    @ParameterizedTest
    @ValueSource(strings = {"rows.jsonl", "rows.csv", "rows.csv.gz"})
    void randomTablesComeBackEqual(String fileName) {
        Path file = folder.resolve(fileName);
        for (int seed = 0; seed < Integer.getInteger("roundtrip.tables", 40); seed++) {
            Random random = new Random(seed * 31L + fileName.hashCode());
            server.reset();
            source.create();
            for (int rows = random.nextInt(5); rows > 0; rows--) {
                Map<String, Object> values = new HashMap<>();
                for (int count = random.nextInt(6); count > 0; count--) values.put(any(NAMES, random), value(random));
                server.put("source", key(random), key(random), values);
            }
            ExportJob.of(source, file).overwrite(true).run();
            assertThat(ImportJob.of(file, target)
                            .createTable(true)
                            .rejects(folder.resolve("rejects.csv"))
                            .run()
                            .exampleReject())
                    .as("seed %d", seed)
                    .isEmpty();
            assertThat(target.query()).as("seed %d", seed).containsExactlyElementsOf(source.query());
            assertThat(VerifyJob.of(source, file).run().different()).isZero();
        }
    }
}
