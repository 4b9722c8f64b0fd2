package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A source and a target on the embedded service, and the notices that jobs give. */
abstract class JobTest {
    @TempDir
    Path folder;

    EmbeddedTableService server;
    TableService service;
    Table source;
    Table target;
    final Map<TransferReason, String> notices = new ConcurrentHashMap<>();
    final TransferListener listener = new TransferListener() {
        @Override
        public void onNotice(TransferReason reason, String message) {
            notices.merge(reason, message, (first, next) -> first + "\n" + next);
        }
    };

    /** {@link CosmosJobsTest} has another. */
    EmbeddedTableService start() {
        return EmbeddedTableService.start();
    }

    @BeforeEach
    void connect() {
        server = start();
        service = TableService.fromConnectionString(server.connectionString());
        source = service.table("source");
        target = service.table("target");
        source.create();
        target.create();
    }

    @AfterEach
    void close() {
        service.close();
        server.close();
    }

    static Entity row(String partition, String row, Object... namesAndValues) {
        Entity.Builder builder = Entity.builder(partition, row);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            builder.set((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return builder.build();
    }

    /** With keys that the service can store. */
    List<Entity> samples() {
        return SampleRows.ROWS.stream()
                .map(row -> row.rowKey().isEmpty() && source.dialect() == Dialect.COSMOS
                        ? row.toBuilder().key("-", "-").build()
                        : row)
                .toList();
    }

    void fill(Table table, int rows) {
        for (int i = 0; i < rows; i++) server.put(table.name(), "p" + i % 3, "r" + i, Map.of("N", i));
    }

    ImportJob importOf(String fileName, String text) throws IOException {
        return ImportJob.of(Files.writeString(folder.resolve(fileName), text), target)
                .rejects(folder.resolve("rejects.csv"))
                .listener(listener);
    }

    static void assertRefused(TransferJob<?, ?> job, TransferReason reason, String... words) {
        assertThatThrownBy(job::run).isInstanceOfSatisfying(TransferException.class, e -> {
            assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason);
            if (words.length > 0) assertThat(e).hasMessageContainingAll(words);
        });
    }
}
