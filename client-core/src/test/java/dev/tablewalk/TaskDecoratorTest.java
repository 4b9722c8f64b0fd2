package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.Await;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class TaskDecoratorTest {
    static final ThreadLocal<String> CONTEXT = new ThreadLocal<>();

    static Runnable carry(Runnable task) {
        String context = CONTEXT.get();
        return () -> {
            CONTEXT.set(context);
            try {
                task.run();
            } finally {
                CONTEXT.remove();
            }
        };
    }

    static void doEverything(Table table) {
        table.createIfMissing();
        try (BulkWriter out = table.bulk().maxDelay(Duration.ofMillis(1)).build()) {
            for (int i = 0; i < 3050; i++) {
                out.upsert(Entity.builder("p" + i % 3, "r" + i).build());
            }
            Await.until(() -> out.written() == 3050);
        }
        assertThat(table.query()).hasSize(3050);
        assertThat(table.query().parallelism(4)).hasSize(3050);
        assertThat(table.query().mergePartitions(List.of("p0", "p1", "p2"))).hasSize(3050);
        assertThat(table.getAll(List.of(new EntityKey("p0", "r0"), new EntityKey("p1", "r1"))))
                .hasSize(2);
        assertThat(table.query().split(2)).isNotEmpty();
        assertThat(table.deleteAll(table.query().scan())).isEqualTo(3050);
    }

    @Test
    void everyRequestIsMadeInTheCallersContext(EmbeddedTableService server) {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        Table table = Fixtures.connect(server)
                .taskDecorator(TaskDecoratorTest::carry)
                .listener(attempt -> seen.add(String.valueOf(CONTEXT.get())))
                .build()
                .table("rows");
        for (String caller : List.of("first", "second")) {
            seen.clear();
            CONTEXT.set(caller);
            doEverything(table);
            assertThat(seen).containsOnly(caller);
        }
    }

    @Test
    void aDecoratorThatFailsLosesNoWork(EmbeddedTableService server) {
        AtomicInteger calls = new AtomicInteger();
        doEverything(Fixtures.connect(server)
                .taskDecorator(task -> switch (calls.incrementAndGet()) {
                    case 1 -> throw new IllegalStateException("at the handover");
                    case 2 ->
                        () -> {
                            throw new IllegalStateException("before the task");
                        };
                    case 3 -> () -> {};
                    default -> task;
                })
                .build()
                .table("rows"));
    }
}
