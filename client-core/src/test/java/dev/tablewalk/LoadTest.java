package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Each run has a JVM of its own, so that its threads can be counted. */
class LoadTest {
    @Test
    void platformThreads() throws Exception {
        assertSound(Jvm.command(List.of(), Run.class, "newCachedThreadPool"));
    }

    @Test
    void virtualThreads() throws Exception {
        ProcessBuilder command = Jvm.command(List.of(), Run.class, "newVirtualThreadPerTaskExecutor");
        command.command().set(0, Jvm.launcher25());
        assertSound(command);
    }

    static void assertSound(ProcessBuilder command) throws Exception {
        Jvm.Result result = Jvm.run(command);
        assertThat(result.exit()).as(result.err()).isZero();
        System.out.print(result.out());
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            EmbeddedTableService server = EmbeddedTableService.start();
            server.put("rows", "p", "counter", Map.of("N", 0));
            for (int i = 0; i < 30; i++) server.put("rows", "q", "r" + i, Map.of());
            server.faults(Faults.seeded(1).throttling(0.1).cutBodies(0.05).lostReplies(0.1));
            TableService service = Fixtures.connect(server).build();
            Table table = service.table("rows");
            AtomicInteger raised = new AtomicInteger();
            AtomicInteger unknown = new AtomicInteger();
            Callable<Object> task = () -> {
                for (int i = 0; i < 2; i++) {
                    try {
                        table.update(
                                "p",
                                "counter",
                                row -> row.toBuilder()
                                        .set("N", row.getInt("N") + 1)
                                        .build());
                        raised.incrementAndGet();
                    } catch (OutcomeUnknownException e) {
                        unknown.incrementAndGet();
                    }
                }
                // Abandoned with a page in flight.
                return assertThat(table.query().partition("q").pageSize(5).stream()
                                .limit(12)
                                .count())
                        .isEqualTo(12);
            };
            ExecutorService threads =
                    (ExecutorService) Executors.class.getMethod(args[0]).invoke(null);
            for (Future<Object> done : threads.invokeAll(Collections.nCopies(200, task))) done.get();
            threads.shutdown();

            // The service loses only replies to writes that it applied, so each unknown outcome is a raise.
            int total = table.get("p", "counter").orElseThrow().getInt("N");
            assertThat(unknown.get()).isPositive();
            assertThat(total).isEqualTo(raised.get() + unknown.get()).isEqualTo(400);
            service.close();
            Await.until(() -> server.openConnections() == 0 && ours().isEmpty());
            assertThat(server.openConnections()).isZero();
            assertThat(ours()).isEmpty();
            System.out.printf(
                    "Java %d, %s: %d raised, %d unknown, %d requests%n",
                    Runtime.version().feature(), args[0], raised.get(), unknown.get(), server.requestCount());
        }

        static List<String> ours() {
            return Thread.getAllStackTraces().keySet().stream()
                    .map(Thread::getName)
                    .filter(name -> name.startsWith("tablewalk"))
                    .toList();
        }
    }
}
