package dev.tablewalk.support;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ways in which real tables lay out their keys. Each gives distinct keys, in no particular order. */
public enum KeyShape {
    GUID_PARTITIONS,
    ONE_PADDED_PARTITION,
    MID_SIZED_PARTITIONS,
    SKEWED_TENANTS,
    MONTHS_REVERSE_TICKS,
    LONG_PREFIXES,
    NON_ASCII_CLUSTERS,
    UNPADDED_NUMBERS,
    EMAIL_ADDRESSES,
    DEVICES_ISO_TIMES,
    GUID_TENANTS,
    BASE64_HASHES,
    FILE_PATHS,
    CYRILLIC_NAMES;

    private static final String[] SYLLABLES =
            "an be chi da el fo gu ha is jo ka li ma ne or pa qui ro sa te ul vi wa xe yo zu ma sa jo an"
                    .split(" ", -1);

    /** Calls back with each partition key and row key. */
    public void generate(int rows, long seed, BiConsumer<String, String> out) {
        Random random = new Random(seed);
        List<String> names = IntStream.range(0, 400)
                .mapToObj(i -> this == NON_ASCII_CLUSTERS ? japanese(random) : guid(random))
                .toList();
        for (int i = 0; i < rows; i++) {
            switch (this) {
                case GUID_PARTITIONS -> out.accept(guid(random), "");
                case ONE_PADDED_PARTITION -> out.accept("books", pad(i, 10));
                case MID_SIZED_PARTITIONS -> out.accept("shop-" + pad(i % 200, 4), pad(i / 200, 8));
                // A Pareto draw: one tenant has half of the rows, and hundreds have a handful.
                case SKEWED_TENANTS ->
                    out.accept(
                            "tenant-" + pad((long) (1 / (1 - random.nextDouble())) % 5000 * 2731 % 5000, 5),
                            "order-" + pad(i, 9));
                case MONTHS_REVERSE_TICKS -> {
                    Instant time = Instant.parse("2023-01-01T00:00:00Z")
                            .plusMillis(63_000_000_000L / rows * i + random.nextInt(1000));
                    out.accept(
                            time.toString().substring(0, 7),
                            pad(2_534_023_007_999_999_999L - time.toEpochMilli() * 10_000, 19));
                }
                case LONG_PREFIXES ->
                    out.accept(
                            "com.example.platform.telemetry.production.westeurope.cluster-" + pad(i % 4, 2),
                            "subscriptions|0f8fad5b-d9cb-469f-a165-70867728950e|resourceGroups|main|events|"
                                    + pad(i / 4, 12));
                case NON_ASCII_CLUSTERS -> out.accept(names.get(i % 12) + "-" + japanese(random), Integer.toString(i));
                case UNPADDED_NUMBERS -> out.accept(Integer.toString(i), "row");
                case EMAIL_ADDRESSES -> out.accept("users", word(random) + "." + word(random) + i + "@example.com");
                case DEVICES_ISO_TIMES ->
                    out.accept(
                            "sensor" + i % 30,
                            Instant.parse("2024-05-01T00:00:00Z")
                                    .plusSeconds(i / 30 * 47L)
                                    .toString());
                case GUID_TENANTS ->
                    out.accept(names.get((int) (400 * Math.pow(random.nextDouble(), 3))), guid(random));
                case FILE_PATHS ->
                    out.accept(
                            List.of("archive", "Media", "web-assets").get(random.nextInt(7) / 3),
                            SYLLABLES[random.nextInt(6)] + "|" + (2015 + random.nextInt(10)) + "|" + word(random)
                                    + "|IMG_" + i + ".jpg");
                case CYRILLIC_NAMES ->
                    out.accept(new String(random.ints(3, 0x430, 0x450).toArray(), 0, 3) + " " + i % 97, pad(i, 7));
                case BASE64_HASHES ->
                    out.accept(
                            Base64.getUrlEncoder()
                                    .encodeToString(guidBytes(random))
                                    .substring(0, 22),
                            "v1");
            }
        }
    }

    private static String pad(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }

    private static String guid(Random random) {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private static byte[] guidBytes(Random random) {
        byte[] bytes = new byte[16];
        random.nextBytes(bytes);
        return bytes;
    }

    private static String word(Random random) {
        return random.ints(2 + random.nextInt(2), 0, SYLLABLES.length)
                .mapToObj(i -> SYLLABLES[i])
                .collect(Collectors.joining());
    }

    /** Two to four characters of hiragana, katakana and kanji. */
    private static String japanese(Random random) {
        StringBuilder text = new StringBuilder();
        for (int left = 2 + random.nextInt(3); left > 0; left--) {
            int script = random.nextInt(4);
            text.appendCodePoint(
                    script == 0
                            ? 0x3042 + random.nextInt(80)
                            : script == 1 ? 0x30A2 + random.nextInt(80) : 0x4E00 + random.nextInt(20_000));
        }
        return text.toString();
    }
}
