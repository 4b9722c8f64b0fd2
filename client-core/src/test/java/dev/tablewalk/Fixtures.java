package dev.tablewalk;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

final class Fixtures {
    static final RetryPolicy QUICK = RetryPolicy.defaults().withBackoff(Duration.ofMillis(1), Duration.ofMillis(4));

    private Fixtures() {}

    static TableService.Builder connect(EmbeddedTableService server) {
        return TableService.builder()
                .connectionString(server.connectionString())
                .retryPolicy(QUICK.withMaxAttempts(30));
    }

    /** A client with the default retry policy, on simulated time. */
    static TableService.Builder connect(EmbeddedTableService server, SimulatedPlatform time, Duration latency) {

        return time.attach(TableService.builder().connectionString(server.connectionString()), latency);
    }

    static String uniqueName() {
        return "t" + UUID.randomUUID().toString().replace("-", "");
    }

    static Entity row(String partition, String row) {
        return Entity.builder(partition, row).build();
    }

    static Entity row(String partition, String row, String name, Object value) {
        return Entity.builder(partition, row).set(name, value).build();
    }

    static Entity allTypes(String partition, String row) {
        return Entity.builder(partition, row)
                .set("Text", "まくの秘密 \"q\" \\ \n \u2028 😀")
                .set("LooksLikeADate", "2020-01-01T00:00:00Z")
                .set("Empty", "")
                .set("Flag", true)
                .set("Int", Integer.MIN_VALUE)
                .set("Long", Long.MAX_VALUE)
                .set("SmallLong", 1L)
                .set("Whole", 500.0)
                .set("When", Instant.parse("2020-02-29T01:02:03.0834316Z"))
                .set("Id", UUID.fromString("c9da6455-213d-42c9-9a79-3e9149a57833"))
                .set("Bytes", new byte[] {0, -1, 62, 63})
                .build();
    }

    /** Rows numbered from 1, with the number as N. */
    static void load(Table table, String partition, int count) {
        for (int start = 1; start <= count; start += 100) {
            table.transact(IntStream.range(start, Math.min(start + 100, count + 1))
                    .mapToObj(i -> Write.insert(row(partition, Keys.padded(5).encode((long) i), "N", i)))
                    .toList());
        }
    }

    static List<Integer> numbers(Iterable<Entity> rows) {
        return StreamSupport.stream(rows.spliterator(), false)
                .map(row -> row.getInt("N"))
                .toList();
    }

    static List<Integer> range(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }
}
