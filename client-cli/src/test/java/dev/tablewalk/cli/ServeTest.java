package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServeTest extends CommandTest {
    Process server;

    void serve(Object... flags) throws IOException {
        server = process(Stream.concat(Stream.of("serve", "--port", 0, "--data", "data"), Stream.of(flags))
                        .toArray())
                .redirectError(folder.resolve("err").toFile())
                .start();
        account = server.inputReader().readLine();
        assertThat(account).as(Files.readString(folder.resolve("err"))).isNotNull();
    }

    @AfterEach
    void kill() throws InterruptedException {
        if (server != null) server.destroyForcibly().waitFor();
    }

    @Test
    void everyAcknowledgedBatchSurvivesAKillAndNoneIsHalfThere() throws Exception {
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        AtomicInteger batches = new AtomicInteger();
        for (int round = 1; round <= Integer.getInteger("serve.kills", 2); round++) {
            serve();
            Table table = TableService.builder()
                    .connectionString(account)
                    .retryPolicy(RetryPolicy.defaults().withMaxAttempts(1))
                    .build()
                    .table("rows");
            table.createIfMissing();
            ExecutorService writers = Executors.newCachedThreadPool();
            for (int i = 0; i < 4; i++) {
                writers.submit(() -> {
                    while (true) {
                        String partition = "p" + batches.incrementAndGet();
                        table.transact(IntStream.range(0, 50)
                                .mapToObj(row -> Write.insert(
                                        Entity.builder(partition, "r" + row).build()))
                                .toList());
                        acknowledged.add(partition);
                    }
                });
            }
            int goal = 40 * round;
            Await.until(() -> acknowledged.size() >= goal);
            kill();
            writers.shutdown();
            assertThat(writers.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        }
        serve();
        Map<String, Long> sizes = table("rows").query().stream()
                .collect(Collectors.groupingBy(Entity::partitionKey, Collectors.counting()));
        assertThat(sizes.keySet()).containsAll(acknowledged);
        assertThat(sizes.values()).containsOnly(50L);
        Jvm.Result second = Jvm.run(process("serve", "--port", 0, "--data", "data"));
        assertThat(second.exit()).isOne();
        assertThat(second.err()).contains("Another service is using data");
    }

    @Test
    void aSeedLoadsOnceAndAHalfLoadedOneAgain() throws Exception {
        file("books.csv", "PartitionKey,RowKey\np,1\np,2\n");
        serve("--seed", "books.csv");
        table("books").deleteIfExists("p", "1");
        kill();
        serve("--seed", "books.csv");
        assertThat(table("books").query().count()).isOne();
        kill();
        file("data/books.seeding", "");
        serve("--seed", "books.csv");
        assertThat(table("books").query().count()).isEqualTo(2);
        assertMisused(run("serve", "--port", 0, "--seed", file("my-books.csv", "")), "letters and digits");
    }

    static void fill(TableService service) {
        Table table = service.table("Golden");
        table.create();
        CommandContract.ROWS.forEach(table::insert);
        Stream.of("a ", "a\uff5e", "a😀")
                .forEach(key -> table.insert(Entity.builder(key, key).build()));
        table.setAccessPolicies(List.of(new AccessPolicy("readers", "r", null, null)));
        service.table("dropped").create();
        service.table("dropped").delete();
    }

    @Test
    void theFolderOfAReleaseOpensAsAServiceInMemoryWouldBe() throws Exception {
        for (Path golden : Golden.all("served", path -> {
            try (EmbeddedTableService writing = EmbeddedTableService.start(0, path)) {
                fill(TableService.fromConnectionString(writing.connectionString()));
            }
        })) {
            Path copy = Files.createTempDirectory(folder, "served");
            Files.copy(golden.resolve("tables.sqlite"), copy.resolve("tables.sqlite"));
            try (EmbeddedTableService onDisk = EmbeddedTableService.start(0, copy);
                    EmbeddedTableService inMemory = EmbeddedTableService.start()) {
                TableService expected = TableService.fromConnectionString(inMemory.connectionString());
                fill(expected);
                onDisk.faults(Faults.seeded(1).awkwardPaging());
                TableService found = TableService.fromConnectionString(onDisk.connectionString());
                assertThat(found.tables()).containsExactly("Golden");
                assertThat(found.table("golden").query().pageSize(1))
                        .containsExactlyElementsOf(expected.table("golden").query());
                assertThat(found.table("golden").query().partition("a")).hasSize(2);
                assertThat(found.table("golden").accessPolicies()).hasSize(1);
                assertThatThrownBy(() -> EmbeddedTableService.start(0, copy)).hasMessageContaining("Another service");
            }
        }
    }

    @Test
    void anotherFileIsLeftAsItIs() throws IOException {
        Path other = file("tables.sqlite", "precious");
        assertFails(run("serve", "--port", 0, "--data", folder), "left it as it is");
        assertThat(other).hasContent("precious");
    }
}
