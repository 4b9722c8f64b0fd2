package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

class EmbeddedMappedTest extends MappedContract {
    final EmbeddedTableService server = EmbeddedTableService.start();

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void racingWritersLeaveOneCopy() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(6);
        List<Callable<Object>> tasks = IntStream.range(0, 120)
                .<Callable<Object>>mapToObj(i -> () -> i % 5 == 0 && i < 100
                        ? users.deleteIfExists("t", "u")
                        : users.upsert(new User("u", "e" + i, null)))
                .toList();
        for (Future<Object> done : pool.invokeAll(tasks)) done.get();
        pool.shutdown();
        users.upsertMerge(new User("u", "last", null));
        assertThat(rowKeys()).containsExactly("u", "~copy!byEmail!last!u");
    }

    @Test
    void copiesAndKindsOfEarlierReleasesAreUnderstood() throws Exception {
        MappedTable<Order> orders = MappedTable.of(table, Order.class);
        Golden.Writer rows = path -> {
            users.insert(new User("u", "a/b", 30));
            orders.insert(new Order("c", 1, BigDecimal.TEN));
            Files.write(path, table.query().map(EntityJson::write));
        };
        for (Path file : Golden.all("mapped-rows.jsonl", rows)) {
            Files.readAllLines(file).forEach(line -> table.upsert(EntityJson.read(line)));
            assertThat(orders.get("c", 1)).contains(new Order("c", 1, BigDecimal.TEN));
            assertThat(users.partition("t").by("byEmail").with("a/b"))
                    .containsExactly(users.get("t", "u").orElseThrow());
            assertThat(users.partition("t")
                            .by("byAge")
                            .fromCopies()
                            .with(30)
                            .query()
                            .map(User::email))
                    .containsExactly("a/b");
            users.deleteIfExists("t", "u");
            assertThat(rowKeys()).containsExactly("o!001");
        }
    }

    @Test
    void aTimeoutCoversBothRequestsOfAnUpdate() {
        users.insert(new User("u", "e", 1));
        MappedTable<User> hurried = users.withTimeout(Duration.ofSeconds(1));
        // Each request alone would be in time.
        server.faults(Faults.none().latency(Duration.ofMillis(600)));
        assertThatThrownBy(() -> hurried.update("t", "u", old -> new User("u", "e", 2)))
                .isInstanceOfSatisfying(
                        TableException.class, e -> assertThat(e.code()).isEqualTo("TimedOut"));
    }

    @Test
    void aLostReplyDoesNotRunTheUpdateAgain() {
        users.insert(new User("u", "e", 1));
        server.faults(Faults.none().lostReplies(1).atMost(1));
        assertThatThrownBy(() -> users.update("t", "u", old -> new User("u", "e", old.age() + 1)))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(users.get("t", "u").orElseThrow().age()).isEqualTo(2);
    }
}
