package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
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
    void aLostReplyDoesNotRunTheUpdateAgain() {
        users.insert(new User("u", "e", 1));
        server.faults(Faults.none().lostReplies(1).atMost(1));
        assertThatThrownBy(() -> users.update("t", "u", old -> new User("u", "e", old.age() + 1)))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(users.get("t", "u").orElseThrow().age()).isEqualTo(2);
    }
}
