package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.support.Await;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class AbortedWriterTest {
    @Test
    void whatWasSentEndsBeforeItReturnsAndTheRestIsDropped(EmbeddedTableService server) {
        Table table = Fixtures.connect(server).build().table("rows");
        table.create();
        server.faults(Faults.none().latency(Duration.ofMillis(300)));
        long before = server.requestCount();
        BulkWriter out = table.bulk().parallelism(1).build();
        for (int i = 0; i < 150; i++) out.upsert(Fixtures.row("p", "r" + i));
        Await.until(() -> server.requestCount() > before);
        out.abort();
        assertThat(List.of(out.written(), out.failed())).containsExactly(100L, 50L);
        assertThat(table.query().count()).isEqualTo(100);
    }

    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aProgressListenerCanAbortItDuringAnOutage(EmbeddedTableService server) {
        server.outage(Outage.BUSY, Duration.ofMinutes(10));
        AtomicReference<BulkWriter> out = new AtomicReference<>();
        out.set(TableService.fromConnectionString(server.connectionString())
                .table("rows")
                .bulk()
                .onProgress(progress -> out.get().abort())
                .build());
        out.get().upsert(Fixtures.row("p", "r"));
        assertThatThrownBy(out.get()::close).isInstanceOf(BulkWriteException.class);
        assertThat(out.get().failed()).isOne();
    }
}
