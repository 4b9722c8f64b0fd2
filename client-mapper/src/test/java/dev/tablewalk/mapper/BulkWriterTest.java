package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.Await;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The mapped bulk writer and the mapped update cost and promise what the raw ones do. */
@ExtendWith(EmbeddedTableExtension.class)
class BulkWriterTest {
    record Note(@PartitionKey String shelf, @RowKey int id, String text, String remark) {}

    @Stamped
    record Job(@PartitionKey String queue, @RowKey String id, int tries) {}

    EmbeddedTableService server;
    Table table;
    MappedTable<Note> notes;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        table = TableService.fromConnectionString(server.connectionString()).table("rows");
        table.create();
        notes = MappedTable.of(table, Note.class);
    }

    long requestsOf(Runnable job) {
        long before = server.requestCount();
        job.run();
        return server.requestCount() - before;
    }

    void load(int rows, int partitions, String text, String remark) {
        try (MappedBulkWriter<Note> out = notes.bulkWriter()) {
            for (int i = 0; i < rows; i++) out.upsert(new Note("p" + i % partitions, i, text, remark));
        }
    }

    @Test
    void interleavedPartitionsFillTheirBatches() {
        assertThat(requestsOf(() -> load(20_000, 100, "x".repeat(1000), "r"))).isLessThanOrEqualTo(330);
    }

    @Test
    void aNullFieldCostsNoReadInANewTableAndOneForEachBatchInAFullOne() {
        assertThat(requestsOf(() -> load(1000, 2, "a", null))).isEqualTo(10);
        load(1000, 2, "b", "gone soon");
        assertThat(requestsOf(() -> load(1000, 2, "c", null))).isEqualTo(30);
        assertThat(notes.query()).hasSize(1000).allMatch(note -> note.text().equals("c") && note.remark() == null);
    }

    @Test
    void aWriterThatIsLeftOpenSends() {
        notes.bulkWriter().upsert(new Note("p", 1, "a", "b"));
        Await.until(() -> notes.query().count() == 1);
    }

    @Test
    void anInterruptedCloseAccountsForEveryRow() {
        server.faults(Faults.none().latency(Duration.ofMillis(100)));
        MappedBulkWriter<Note> out = notes.bulkWriter((note, cause) -> {});
        for (int i = 0; i < 5000; i++) out.upsert(new Note("p" + i, i, "a", "b"));
        Thread.currentThread().interrupt();
        assertThatThrownBy(out::close).isInstanceOf(TableException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(out.written() + out.failed()).isEqualTo(5000);
    }

    @Test
    void conflictsCostAboutTwoRequestsEachAtMost() {
        load(2000, 2, "a", "b");
        Set<Integer> seen = new HashSet<>();
        long requests = requestsOf(() -> notes.updateAll(notes.query().scan(), note -> {
            if (seen.add(note.id()) && note.id() % 20 == 0) {
                Entity row = notes.schema().toEntity(note);
                server.put("rows", row.partitionKey(), row.rowKey(), row.properties());
            }
            return new Note(note.shelf(), note.id(), note.text() + "!", note.remark());
        }));
        assertThat(notes.query()).allMatch(note -> note.text().equals("a!"));
        assertThat(requests).isLessThan(20 + 2 * 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "compute", "bulk", "insertedAgain"})
    void aStampedInsertThatWasConsumedIsNotInsertedAgain(String how) {
        AtomicInteger consumed = new AtomicInteger();
        Table flaky = TableService.builder()
                .connectionString(server.connectionString())
                .httpClient(new OkHttpClient.Builder()
                        .addInterceptor(chain -> {
                            Response reply = chain.proceed(chain.request());
                            if (!table.deleteIfExists("q", "1") || consumed.incrementAndGet() > 1) return reply;
                            if (how.equals("insertedAgain")) {
                                MappedTable.of(table, Job.class).insert(new Job("q", "1", 9));
                            }
                            return reply.newBuilder().code(504).build();
                        })
                        .build())
                .build()
                .table("rows");
        MappedTable<Job> jobs = MappedTable.of(flaky, Job.class);
        Job job = new Job("q", "1", 0);

        Throwable thrown = catchThrowable(() -> {
            if (how.startsWith("insert")) jobs.insert(job);
            if (how.equals("compute")) jobs.compute("q", "1", old -> job);
            try (MappedBulkWriter<Job> out = jobs.bulkWriter()) {
                if (how.equals("bulk")) out.insert(job);
            }
        });

        assertThat(how.equals("bulk") && thrown != null ? thrown.getCause() : thrown)
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(consumed).hasValue(how.equals("insertedAgain") ? 2 : 1);
    }
}
