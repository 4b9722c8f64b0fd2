package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No job passes off an earlier run's work as its own. */
@ExtendWith(EmbeddedTableExtension.class)
class FinishedCheckpointTest {
    EmbeddedTableService server;
    Table table;
    Checkpoint checkpoint;

    @BeforeEach
    void connect(EmbeddedTableService server, @TempDir Path folder) {
        this.server = server;
        table = Fixtures.connect(server).build().table("rows");
        checkpoint = Checkpoint.file(folder.resolve("state"));
        add(1, 3);
    }

    void add(int first, int last) {
        for (int i = first; i <= last; i++) server.put("rows", "p", "r" + i, Map.of("N", i));
    }

    Scan<Entity> scan() {
        return table.query().scan().checkpoint(checkpoint);
    }

    @Test
    void aPurgeStartsAfresh() {
        assertThat(table.deleteAll(scan())).isEqualTo(3);
        add(4, 5);
        assertThat(table.deleteAll(scan())).isEqualTo(2);
    }

    @Test
    void aCountIsTonights() {
        assertThat(scan().count()).isEqualTo(3);
        add(4, 5);
        assertThat(scan().count()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void lastNightsPurgeDoesNotBlockOneWithALaterCutoff(boolean finished) {
        Scan<Entity> lastNight = table.query()
                .where(Filter.lt("Timestamp", Instant.EPOCH))
                .scan()
                .checkpoint(checkpoint);
        catchThrowable(() -> table.deleteAll(lastNight.cancelWhen(() -> !finished)));

        Filter tonight = Filter.lt("Timestamp", Instant.now().plusSeconds(60));
        assertThat(table.deleteAll(table.query().where(tonight).scan().checkpoint(checkpoint)))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"forEach", "updateAll", "copyTo"})
    void anyOtherJobIsRefusedUnlessToldWhatToDo(String how) {
        Table other = Fixtures.connect(server).build().table("other");
        other.create();
        ToLongFunction<Scan<Entity>> job = scan -> {
            try (BulkWriter out = other.bulk().build()) {
                return switch (how) {
                    case "forEach" -> scan.forEach(row -> {});
                    case "updateAll" ->
                        table.updateAll(scan, UpdateAllTest.COUNT_UP).changed();
                    default -> scan.copyTo(out, row -> row);
                };
            }
        };
        assertThat(job.applyAsLong(scan())).isEqualTo(3);
        add(4, 5);
        long requests = server.requestCount();

        assertThatThrownBy(() -> job.applyAsLong(scan()))
                .isInstanceOf(InvalidCheckpointException.class)
                .hasMessageContainingAll("complete", "skipIfComplete()", "rerun()");
        assertThat(job.applyAsLong(scan().skipIfComplete())).isZero();
        assertThat(server.requestCount()).isEqualTo(requests);
        assertThat(job.applyAsLong(scan().rerun())).isEqualTo(5);
    }

    @Test
    void aResumedJobSaysSinceWhenItHasBeenRunning() {
        Instant before = Instant.now().minusMillis(1);
        assertThatThrownBy(() -> table.updateAll(scan().cancelWhen(() -> true), UpdateAllTest.COUNT_UP))
                .isInstanceOf(CancellationException.class);
        Instant after = Instant.now();
        List<Optional<Instant>> told = new ArrayList<>();

        UpdateResult resumed = table.updateAll(
                scan().rerun().onProgress(progress -> told.add(progress.runningSince())), UpdateAllTest.COUNT_UP);

        assertThat(resumed.runningSince().orElseThrow()).isBetween(before, after);
        assertThat(told).containsOnly(resumed.runningSince());
        assertThat(table.updateAll(scan().rerun(), UpdateAllTest.COUNT_UP).runningSince())
                .isEmpty();
    }
}
