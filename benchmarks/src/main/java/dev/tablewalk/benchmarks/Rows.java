package dev.tablewalk.benchmarks;

import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** The row that every benchmark uses: eight properties, of seven types. */
final class Rows {
    private Rows() {}

    static Map<String, Object> properties(int n) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("Name", "Customer number " + n);
        row.put("City", n % 5 == 0 ? "京都市" : "Rotterdam");
        row.put("Count", n);
        row.put("Total", 5_000_000_000L + n);
        row.put("Price", n % 1000 + 0.25);
        row.put("Active", n % 2 == 0);
        row.put("Created", Instant.ofEpochSecond(1_600_000_000L + n, n % 1000 * 1_000_000L));
        row.put("Id", new UUID(n * 0x9E3779B97F4A7C15L, n));
        return row;
    }

    /** Random bytes, in properties of up to 60 KB. */
    static Map<String, Object> large(int n, int kilobytes) {
        Map<String, Object> row = new LinkedHashMap<>();
        Random random = new Random(n);
        for (int left = kilobytes; left > 0; left -= 60) {
            byte[] bytes = new byte[1000 * Math.min(left, 60)];
            random.nextBytes(bytes);
            row.put("B" + left, bytes);
        }
        return row;
    }

    static long digestOfLarge(Map<String, Object> properties) {
        return properties.values().stream()
                .mapToLong(value -> value instanceof byte[] bytes ? Arrays.hashCode(bytes) : 0)
                .sum();
    }

    /** Touches every value. All clients must reach the same sum, so none can skip work or get a value wrong. */
    static long digest(
            String partition,
            String row,
            String name,
            String city,
            int count,
            long total,
            double price,
            boolean active,
            long createdMillis,
            UUID id) {
        return (long) partition.length()
                + row.length()
                + name.length()
                + city.length()
                + count
                + total
                + (long) price
                + (active ? 1 : 0)
                + createdMillis
                + id.hashCode();
    }
}
