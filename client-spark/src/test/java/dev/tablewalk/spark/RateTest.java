package dev.tablewalk.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.TableService;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.spi.Pacer;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tasks of a job, run one after another on a clock that only their sleeps move. */
@ExtendWith(EmbeddedTableExtension.class)
class RateTest {
    static final class SleepCounter extends Platform {
        long now;

        @Override
        public long nanoTime() {
            return now;
        }

        @Override
        public void sleep(long nanos) {
            now += Math.max(0, nanos);
        }
    }

    static final StructType KEYS =
            new StructType().add("PartitionKey", "string").add("RowKey", "string");

    final SleepCounter time = new SleepCounter();

    Pacer pacer(double rowsPerSecond) {
        RateLimiter limiter = new RateLimiter(time, rowsPerSecond);
        return () -> limiter.awaitEnd(1);
    }

    static Settings capped(EmbeddedTableService server) {
        return Settings.of(new CaseInsensitiveStringMap(Map.of(
                "connectionString",
                server.connectionString(),
                "table",
                "rows",
                "numPartitions",
                "4",
                "maxRowsPerSecond",
                "200")));
    }

    @Test
    void eachReaderKeepsToItsShare(EmbeddedTableService server) throws IOException {
        for (int i = 0; i < 8000; i++) server.put("rows", "p", "%05d".formatted(i), Map.of());
        Read read = new Read(capped(server), KEYS, true, KEYS, List.of(), Long.MAX_VALUE);
        InputPartition[] tasks = new PlannedRead(read).planInputPartitions();
        int rows = 0;
        for (InputPartition task : tasks) {
            try (PieceReader reader = ((PlannedRead.Share) task).open(read, this::pacer)) {
                while (reader.next()) rows++;
            }
        }
        assertThat(tasks).hasSize(4);
        assertThat(rows).isEqualTo(8000);
        assertThat(Duration.ofNanos(time.now)).isEqualTo(Duration.ofSeconds(8000 / 50));
    }

    @Test
    void eachWriterKeepsToItsShare(EmbeddedTableService server) throws IOException {
        server.put("rows", "other", "", Map.of());
        Upserts.Writers job = (Upserts.Writers) new Upserts(capped(server), KEYS).createBatchWriterFactory(() -> 4);
        try (DataWriter<InternalRow> writer = job.open(this::pacer)) {
            for (int i = 0; i < 100; i++) {
                writer.write(new GenericInternalRow(
                        new Object[] {UTF8String.fromString("p"), UTF8String.fromString("" + i)}));
            }
            writer.commit();
        }
        assertThat(Duration.ofNanos(time.now)).isEqualTo(Duration.ofSeconds(100 / 50));
    }

    @Test
    void aTaskThatAbortsSendsNothingMore(EmbeddedTableService server) throws IOException {
        server.put("rows", "other", "", Map.of());
        Upserts.Writers job = (Upserts.Writers) new Upserts(capped(server), KEYS).createBatchWriterFactory(() -> 4);
        try (DataWriter<InternalRow> writer = job.open(this::pacer)) {
            // The cap holds the rows back for two seconds a batch.
            for (int i = 0; i < 350; i++) {
                writer.write(new GenericInternalRow(
                        new Object[] {UTF8String.fromString("p"), UTF8String.fromString("" + i)}));
            }
            writer.abort();
        }
        assertThat(TableService.fromConnectionString(server.connectionString())
                        .table("rows")
                        .query()
                        .count())
                .isLessThan(300);
    }
}
