package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Another program, which edits, adds and deletes rows until it is closed, and remembers what each row should hold. */
final class Application implements AutoCloseable {
    private final List<Table> tables;
    private final int rows;
    /** The count of edits, by table and row number. A row that is missing here was deleted. */
    private final Map<String, Map<Integer, Integer>> expected = new HashMap<>();

    private final AtomicInteger writes = new AtomicInteger();
    private volatile boolean stopping;
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

    /** Creates the tables, with this many rows in each. */
    Application(List<Table> tables, int rows) {
        this.tables = tables;
        this.rows = rows;
        for (Table table : tables) {
            table.createIfMissing();
            Map<Integer, Integer> edits = new HashMap<>();
            expected.put(table.name(), edits);
            try (BulkWriter out = table.bulk().build()) {
                for (int i = 0; i < rows; i++) {
                    out.upsert(row(i).set("Edits", 0)
                            .set("Qty", i)
                            .set("Id", new UUID(i, i))
                            .build());
                    edits.put(i, 0);
                }
            }
        }
    }

    private static Entity.Builder row(int number) {
        return Entity.builder("p" + number % 5, Integer.toString(number));
    }

    Application start() {
        stopping = false;
        running = CompletableFuture.runAsync(
                () -> {
                    Random random = new Random(writes.get());
                    while (!stopping) writeOne(random);
                },
                task -> new Thread(task).start());
        awaitWrites(1);
        return this;
    }

    void awaitWrites(int more) {
        int goal = writes.get() + more;
        Await.until(() -> running.isDone() || writes.get() >= goal);
    }

    /** Each of these writes can be repeated, so a lost reply leaves no doubt. */
    void writeOne(Random random) {
        Table table = tables.get(random.nextInt(tables.size()));
        Map<Integer, Integer> edits = expected.get(table.name());
        int number = random.nextInt(rows);
        if (!edits.containsKey(number)) {
            number = rows + writes.get();
            table.upsert(row(number).set("Edits", 0).build());
            edits.put(number, 0);
        } else if (random.nextInt(3) == 0) {
            table.deleteIfExists("p" + number % 5, Integer.toString(number));
            edits.remove(number);
        } else {
            table.merge(row(number)
                    .set("Edits", edits.merge(number, 1, Integer::sum))
                    .etag("*")
                    .build());
        }
        writes.incrementAndGet();
    }

    /** No edit is lost, and no deleted row is back. */
    void assertIntactIn(Table table) {
        assertThat(table.query().stream()
                        .collect(Collectors.toMap(row -> Integer.valueOf(row.rowKey()), row -> row.getInt("Edits"))))
                .isEqualTo(expected.get(table.name()));
    }

    @Override
    public void close() {
        stopping = true;
        running.join();
    }
}
