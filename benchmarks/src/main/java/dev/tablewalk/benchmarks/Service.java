package dev.tablewalk.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The embedded service as a process, steered by lines on standard input. It answers each with one line. */
public final class Service {
    static final long SEED = 2024;

    private Service() {}

    public static void main(String[] args) throws IOException {
        try (EmbeddedTableService server = EmbeddedTableService.start();
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            System.out.println(server.connectionString());
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] words = line.split(" ", -1);
                boolean bare = words[0].equals("keys");
                List<String> tables = words[0].equals("twins") ? List.of("rows", "twin") : List.of("rows");
                if (bare || words[0].equals("load") || words[0].equals("twins")) {
                    server.reset();
                    AtomicInteger n = new AtomicInteger();
                    KeyShape.valueOf(words[1]).generate(Integer.parseInt(words[2]), SEED, (partition, row) -> {
                        Map<String, ?> values = bare ? Map.of() : Rows.properties(n.getAndIncrement());
                        tables.forEach(table -> server.put(table, partition, row, values));
                    });
                    // So that the loading's garbage is not collected during a measurement.
                    System.gc();
                } else if (words[0].equals("sparse")) {
                    server.reset();
                    int size = Integer.parseInt(words[2]);
                    AtomicInteger n = new AtomicInteger();
                    KeyShape.valueOf(words[1])
                            .generate(
                                    size,
                                    SEED,
                                    (partition, row) -> server.put(
                                            "rows",
                                            partition,
                                            row,
                                            n.getAndIncrement() == size / 3 ? Map.of("Expired", true) : Map.of()));
                    System.gc();
                } else if (words[0].equals("latency")) {
                    server.faults(Faults.none().latency(Duration.ofMillis(Long.parseLong(words[1]))));
                } else if (words[0].equals("capacity") || words[0].equals("windows")) {
                    long account = words.length > 2 ? Long.parseLong(words[2]) : 20_000;
                    Faults slow = Faults.none().latency(Duration.ofMillis(Long.parseLong(words[1])));
                    server.faults(
                            words[0].equals("windows")
                                    ? slow.capacityInWindows(account, 2000)
                                    : slow.capacity(account, 2000));
                } else if (words[0].equals("chance")) {
                    server.faults(Faults.seeded(Long.parseLong(words[2]))
                            .throttling(0.02)
                            .latency(Duration.ofMillis(Long.parseLong(words[1]))));
                } else if (words[0].equals("large")) {
                    server.reset();
                    for (int n = 0; n < Integer.parseInt(words[2]); n++) {
                        server.put("rows", "p" + n % 10, "r" + n, Rows.large(n, Integer.parseInt(words[1])));
                    }
                }
                System.out.println(
                        switch (words[0]) {
                            case "throttled" -> server.throttledCount();
                            case "examined" -> server.rowsExamined();
                            default -> server.requestCount();
                        });
            }
        }
    }
}
