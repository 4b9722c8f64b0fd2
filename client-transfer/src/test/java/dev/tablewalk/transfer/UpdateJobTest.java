package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UpdateJobTest extends JobTest {
    static Stream<Arguments> casts() {
        return Stream.of(
                Arguments.of(5, EdmType.INT64, 5L),
                Arguments.of(5.0, EdmType.INT32, 5),
                Arguments.of("12.5", EdmType.DOUBLE, 12.5),
                Arguments.of(1, EdmType.BOOLEAN, true),
                Arguments.of(7L, EdmType.STRING, "7"),
                Arguments.of("2024-02-29T13:05:00+01:00", EdmType.DATE_TIME, Instant.parse("2024-02-29T12:05:00Z")),
                Arguments.of(1L << 40, EdmType.INT32, null),
                Arguments.of(5.5, EdmType.INT64, null),
                Arguments.of((1L << 53) + 1, EdmType.DOUBLE, null),
                Arguments.of("007", EdmType.INT32, null),
                Arguments.of("0.12345678901234567890", EdmType.DOUBLE, null),
                Arguments.of(2, EdmType.BOOLEAN, null),
                Arguments.of("01/02/2024", EdmType.DATE_TIME, null),
                Arguments.of("1,234", EdmType.DOUBLE, null),
                Arguments.of(Double.NaN, EdmType.INT32, null));
    }

    @ParameterizedTest
    @MethodSource("casts")
    void aCastThatWouldLoseDataLeavesTheRow(Object stored, EdmType type, Object expected) {
        source.insert(row("p", "r", "V", stored));
        List<String> causes = new ArrayList<>();
        UpdateJob.Result result = UpdateJob.of(source)
                .cast("V", type)
                .set("Done", true)
                .onFailure((key, cause) -> causes.add(cause))
                .run();
        assertThat(source.query())
                .containsExactly(
                        expected == null ? row("p", "r", "V", stored) : row("p", "r", "V", expected, "Done", true));
        assertThat(causes).hasSize((int) result.failed()).hasSize(expected == null ? 1 : 0);
    }

    @Test
    void aRenameOverwritesNothing() {
        List.of(row("p", "1", "A", 1), row("p", "2", "A", 1, "B", 2), row("p", "3", "A", 1, "B", 1))
                .forEach(source::insert);
        assertThat(UpdateJob.of(source).rename("A", "B").run().failed()).isOne();
        assertThat(source.query())
                .containsExactlyInAnyOrder(row("p", "1", "B", 1), row("p", "2", "A", 1, "B", 2), row("p", "3", "B", 1));
    }

    @Test
    void typedTextTakesThePropertysType() {
        List.of(row("p", "1", "V", 1L), row("p", "2", "V", "x"), row("p", "3")).forEach(source::insert);
        UpdateJob.of(source).setText("V", "5").setText("Code", "'007'").run();
        assertThat(source.query())
                .containsExactlyInAnyOrder(
                        row("p", "1", "V", 5L, "Code", "007"),
                        row("p", "2", "V", "5", "Code", "007"),
                        row("p", "3", "V", 5, "Code", "007"));
    }

    @Test
    void aDryRunWritesNothing() {
        fill(source, 1);
        List<Entity> shown = new ArrayList<>();
        assertThat(UpdateJob.of(source)
                        .remove("N")
                        .dryRun((before, after) -> shown.add(after))
                        .run()
                        .changed())
                .isOne();
        assertThat(shown).containsExactly(row("p0", "r0"));
        assertThat(source.query()).containsExactly(row("p0", "r0", "N", 0));
    }

    @Test
    void aStoppedUpdateResumes() {
        fill(source, 6000);
        long before = server.requestCount();
        UpdateJob job = UpdateJob.of(source)
                .cast("N", EdmType.INT64)
                .pageSize(100)
                .parallelism(2)
                .checkpoint(folder.resolve("checkpoint"));
        assertThatThrownBy(job.cancelWhen(() -> server.requestCount() > before + 30)::run)
                .isInstanceOf(CancellationException.class);
        assertThat(job.run().read()).isBetween(1L, 5999L);
        assertThat(source.query()).hasSize(6000).allMatch(row -> row.find("N").orElseThrow() instanceof Long);
        assertThat(job.skipIfComplete().run().alreadyComplete()).isTrue();
    }
}
