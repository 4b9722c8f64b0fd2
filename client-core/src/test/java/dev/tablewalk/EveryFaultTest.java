package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Every fault at once, against a model of what the client reported. Each round writes in bulk and singly while a scan, a loop
 * and a merge read. -Dsimulation.requests=1000000 runs the long form, and -Dsimulation.seed another sequence.
 */
class EveryFaultTest {
    static final int PARTITIONS = 12;
    static final int LASTING_ROWS = 600;

    final Random random = new Random(Long.getLong("simulation.seed", 1));
    final Map<String, Long> tally = new ConcurrentSkipListMap<>();

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void noRowIsLostRepeatedOrMisreported() {
        long requests = 0;
        while (requests < Long.getLong("simulation.requests", 8000)) requests += round(random.nextLong());
        System.out.println(requests + " requests: " + tally);
        assertThat(tally).containsKeys("applied", "refused", "unknown", "rows read");
    }

    long round(long seed) {
        try (EmbeddedTableService server = EmbeddedTableService.start();
                SimulatedPlatform time = new SimulatedPlatform()) {
            Random dice = new Random(seed);
            for (int i = 0; i < LASTING_ROWS; i++) {
                server.put(
                        "rows",
                        "p" + i % PARTITIONS,
                        "%04d".formatted(i),
                        Map.of("N", i, "S", "x".repeat(dice.nextInt(50) == 0 ? 20_000 : 1)));
            }
            server.useClock(time.clock());
            server.faults(Faults.seeded(seed)
                    .awkwardPaging()
                    .throttling(0.02)
                    .cutBodies(0.02)
                    .lostReplies(0.05)
                    .capacity(4000, 1000));
            AtomicLong attempts = new AtomicLong();
            Table table = Fixtures.connect(server, time, Duration.ZERO)
                    .listener(attempt -> disturb(server, seed, attempts.incrementAndGet()))
                    .build()
                    .table("rows");
            Map<EntityKey, Optional<TableException>> reports = new ConcurrentHashMap<>();
            Query<Entity> query =
                    table.query().pageSize(2 + dice.nextInt(8)).maxBufferedBytes(100_000 + dice.nextInt(400_000));
            List<String> partitions =
                    IntStream.range(0, PARTITIONS).mapToObj(i -> "p" + i).toList();
            List<Runnable> jobs = List.of(
                    () -> writeInBulk(table, new Random(seed + 1), reports),
                    () -> writeSingly(table, new Random(seed + 2), reports),
                    () -> check(scanWithRestarts(query.scan())),
                    () -> assertThat(check(readOn(query))).isSortedAccordingTo(Comparator.comparing(Entity::key)),
                    () -> assertThat(check(readOn(query.mergePartitions(partitions))))
                            .isSortedAccordingTo(Comparator.comparing(Entity::rowKey)));
            ExecutorService pool = time.pool("jobs", jobs.size());
            jobs.stream().map(pool::submit).toList().forEach(Tasks::await);
            long requests = server.requestCount();
            server.outage(Outage.BUSY, Duration.ZERO);
            server.faults(Faults.none());
            try (TableService calm = Fixtures.connect(server).build()) {
                compare(
                        reports,
                        calm.table("rows").query().stream().collect(Collectors.toMap(Entity::key, row -> row)));
            }
            return requests;
        } catch (AssertionError e) {
            throw new AssertionError("In the round with seed " + seed, e);
        }
    }

    /** Now and then connections are closed or an outage begins, and some outages outlast the deadline. */
    static void disturb(EmbeddedTableService server, long seed, long attempt) {
        SplittableRandom dice = new SplittableRandom(seed + attempt);
        int draw = dice.nextInt(3000);
        if (draw < 15) server.closeIdleConnections();
        if (draw < 2) {
            server.outage(
                    draw == 0 ? Outage.BUSY : Outage.DISCONNECT, Duration.ofSeconds(dice.nextInt(5) == 0 ? 200 : 20));
        }
    }

    /** One in twenty meets a lasting row, and must be refused. Each key is written once, so its row tells what happened. */
    static Write insert(Random dice, String writer, int number) {
        int near = dice.nextInt(LASTING_ROWS);
        boolean conflict = number < LASTING_ROWS / 2 && number % 20 == 0;
        if (conflict) near = 2 * number + (writer.equals("bulk") ? 0 : 1);
        return Write.insert(Fixtures.row(
                "p" + near % PARTITIONS, "%04d".formatted(near) + (conflict ? "" : writer + number), "Written", true));
    }

    void writeInBulk(Table table, Random dice, Map<EntityKey, Optional<TableException>> reports) {
        for (int number = 0; number < 800; ) {
            Set<EntityKey> failed = ConcurrentHashMap.newKeySet();
            List<EntityKey> taken = new ArrayList<>();
            BulkWriter out = table.bulk()
                    .maxBufferedBytes(2000 + dice.nextInt(20_000))
                    .onFailure(failure -> {
                        assertThat(failed.add(failure.write().entity().key())).isTrue();
                        reports.put(failure.write().entity().key(), Optional.of(failure.cause()));
                    })
                    .build();
            try (out) {
                for (; number < 800; number++) {
                    Write write = insert(dice, "bulk", number);
                    out.write(write);
                    taken.add(write.entity().key());
                }
            } catch (BulkWriteException gaveUp) {
                assertThat(gaveUp).hasMessageContaining("gave up").hasNoSuppressedExceptions();
                count("writers that gave up", 1);
            }
            assertThat(List.of(out.written(), out.failed()))
                    .containsExactly((long) taken.size() - failed.size(), (long) failed.size());
            taken.forEach(key -> reports.putIfAbsent(key, Optional.empty()));
        }
    }

    void writeSingly(Table table, Random dice, Map<EntityKey, Optional<TableException>> reports) {
        for (int number = 0; number < 400; number++) {
            Write write = insert(dice, "single", number);
            reports.put(
                    write.entity().key(),
                    Optional.ofNullable(catchThrowableOfType(TableException.class, () -> table.write(write))));
        }
    }

    List<Entity> scanWithRestarts(Scan<Entity> scan) {
        List<Entity> rows = new ArrayList<>();
        Scan<Entity> resumable = scan.checkpoint(new ScanTest.Memory());
        while (true) {
            try {
                assertThat(resumable.forEach(rows::add)).isEqualTo(rows.size());
                return rows;
            } catch (TableException e) {
                assertThat(e).hasMessageContaining("deadline");
                count("scans that gave up", 1);
            }
        }
    }

    List<Entity> readOn(Query<Entity> query) {
        List<Entity> rows = new ArrayList<>();
        Iterator<Entity> loop = query.iterator();
        while (true) {
            try {
                loop.forEachRemaining(rows::add);
                return rows;
            } catch (TableException e) {
                if (!rows.isEmpty()) assertThat(e).hasMessageContaining("deadline");
                count("loops that gave up", 1);
            }
        }
    }

    List<Entity> check(List<Entity> rows) {
        assertThat(rows.stream().map(Entity::key).distinct().count()).isEqualTo(rows.size());
        assertThat(rows.stream()
                        .filter(row -> row.has("N"))
                        .map(row -> row.getInt("N"))
                        .sorted()
                        .toList())
                .isEqualTo(Fixtures.range(0, LASTING_ROWS - 1));
        count("rows read", rows.size());
        return rows;
    }

    void compare(Map<EntityKey, Optional<TableException>> reports, Map<EntityKey, Entity> stored) {
        assertThat(reports).hasSize(1200);
        stored.values()
                .forEach(row -> assertThat(row.has("N") || reports.containsKey(row.key()))
                        .isTrue());
        reports.forEach((key, failure) -> {
            boolean applied = stored.containsKey(key) && stored.get(key).has("Written");
            boolean unknown = failure.orElse(null) instanceof OutcomeUnknownException;
            if (!unknown) {
                assertThat(applied).as("%s, reported as %s", key, failure).isEqualTo(failure.isEmpty());
            }
            if (failure.orElse(null) instanceof EntityExistsException) {
                assertThat(stored.get(key).has("N")).isTrue();
            }
            count(unknown ? "unknown" : applied ? "applied" : "refused", 1);
        });
    }

    void count(String what, long more) {
        tally.merge(what, more, Long::sum);
    }
}
