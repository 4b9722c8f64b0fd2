package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class WholeTablePropertiesTest {
    static final int ROWS = 1200;

    static Table seed(EmbeddedTableService server, KeyShape shape, long seed, boolean unsorted) {
        AtomicInteger number = new AtomicInteger();
        shape.generate(
                ROWS,
                seed,
                (partition, row) -> server.put("rows", partition, row, Map.of("N", number.incrementAndGet())));
        Faults faults = Faults.seeded(seed).awkwardPaging().cutBodies(0.03).throttling(0.02);
        server.faults(unsorted ? faults.unsorted() : faults);
        TableService.Builder client = Fixtures.connect(server);
        return (unsorted ? client.unsortedResults() : client).build().table("rows");
    }

    @Property(tries = 30, seed = "1")
    void aScanDeliversEveryRowOnce(
            @ForAll KeyShape shape,
            @ForAll long seed,
            @ForAll @IntRange(min = 5, max = 80) int pageSize,
            @ForAll @IntRange(min = 1, max = 32) int parallelism) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Query<Entity> query = seed(server, shape, seed, false)
                    .query()
                    .pageSize(pageSize)
                    .where(Filter.gt("N", 100))
                    .select("N");
            List<Integer> seen = new ArrayList<>();
            assertThat(query.scan().parallelism(parallelism).forEach(row -> seen.add(row.getInt("N"))))
                    .isEqualTo(ROWS - 100);
            assertThat(seen.stream().sorted().toList()).isEqualTo(Fixtures.range(101, ROWS));
        }
    }

    /** What is delivered but not yet flushed dies with the process, and so does any save after the crash. */
    @Property(tries = 15, seed = "2")
    void crashesLoseNothing(@ForAll KeyShape shape, @ForAll long seed) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Random random = new Random(seed);
            Scan<Entity> scan = seed(server, shape, seed, random.nextInt(4) == 0)
                    .query()
                    .pageSize(20)
                    .scan()
                    .parallelism(8)
                    .checkpoint(new ScanTest.Memory())
                    .checkpointEvery(Duration.ZERO);
            server.faults(Faults.seeded(seed).shortPages(0.3).latency(Duration.ofMillis(10)));
            Set<Integer> durable = new TreeSet<>();
            int crashes = 0;
            for (boolean done = false; !done; ) {
                List<Integer> buffered = new ArrayList<>();
                AtomicInteger life = new AtomicInteger(crashes < 4 ? 50 + random.nextInt(400) : Integer.MAX_VALUE);
                try {
                    long total = scan.beforeCheckpoint(() -> durable.addAll(buffered))
                            .forEach(row -> {
                                if (life.decrementAndGet() == 0) throw new ArithmeticException();
                                buffered.add(row.getInt("N"));
                            });
                    assertThat(total).isEqualTo(ROWS);
                    done = true;
                } catch (ArithmeticException crash) {
                    crashes++;
                }
            }
            assertThat(crashes).isPositive();
            assertThat(List.copyOf(durable)).isEqualTo(Fixtures.range(1, ROWS));
        }
    }

    @Property(tries = 12, seed = "3")
    void rowsThatNobodyTouchesAreSeenOnceWhileOthersWrite(@ForAll KeyShape shape, @ForAll long seed) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Table table = seed(server, shape, seed, false);
            List<EntityKey> keys = table.query().map(Entity::key).stream().toList();
            Random random = new Random(seed);
            AtomicBoolean scanning = new AtomicBoolean(true);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 100_000 && scanning.get(); i++) {
                    EntityKey near = keys.get(random.nextInt(ROWS));
                    String partition = near.partitionKey() + (random.nextBoolean() ? "" : "+");
                    table.upsert(Fixtures.row(partition, near.rowKey() + "+"));
                    if (random.nextBoolean()) table.deleteIfExists(partition, near.rowKey() + "+");
                }
            });
            List<EntityKey> seen = new ArrayList<>();
            table.query().pageSize(15).scan().forEach(row -> seen.add(row.key()));
            scanning.set(false);
            writer.join();
            assertThat(seen).doesNotHaveDuplicates();
            assertThat(seen.stream()
                            .filter(key -> !key.rowKey().endsWith("+"))
                            .sorted()
                            .toList())
                    .isEqualTo(keys);
        }
    }

    @Property(tries = 15, seed = "4")
    void aBulkWriterEndsWhereOneWriteAtATimeWould(
            @ForAll long seed, @ForAll @IntRange(min = 2000, max = 400_000) int buffer) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Table table = Fixtures.connect(server).build().table("rows");
            table.create();
            server.faults(Faults.seeded(seed).throttling(0.05));
            Map<EntityKey, Map<String, Object>> model = new ConcurrentHashMap<>();
            List<Write> expected = new CopyOnWriteArrayList<>();
            List<Write> refused = new ArrayList<>();
            BulkWriter out = table.bulk()
                    .maxBufferedBytes(buffer)
                    .onFailure(failure -> refused.add(failure.write()))
                    .build();
            try (out) {
                IntStream.range(0, 3).parallel().forEach(thread -> {
                    Random random = new Random(seed + thread);
                    for (int i = 0; i < 400; i++) {
                        Entity row = Fixtures.row(
                                        "p" + random.nextInt(3),
                                        thread + "r" + random.nextInt(60),
                                        "C" + random.nextInt(3),
                                        i)
                                .withAnyEtag();
                        Write write = Write.of(Write.Kind.values()[random.nextInt(6)], row);
                        if (!apply(write, model)) expected.add(write);
                        out.write(write);
                    }
                });
            }
            assertThat(table.query().stream().collect(Collectors.toMap(Entity::key, Entity::properties)))
                    .isEqualTo(model);
            assertThat(refused).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(out.written() + out.failed()).isEqualTo(1200);
        }
    }

    static boolean apply(Write write, Map<EntityKey, Map<String, Object>> model) {
        EntityKey key = write.entity().key();
        if (model.containsKey(key) ? write.kind() == Write.Kind.INSERT : write.isConditional()) return false;
        Map<String, Object> row =
                new HashMap<>(write.kind().name().endsWith("MERGE") ? model.getOrDefault(key, Map.of()) : Map.of());
        row.putAll(write.entity().properties());
        if (write.kind() == Write.Kind.DELETE) {
            model.remove(key);
        } else {
            model.put(key, row);
        }
        return true;
    }
}
