package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncJobTest extends JobTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itWritesOnlyWhatDiffers(boolean sorted) {
        if (!sorted) {
            server.faults(Faults.seeded(1).unsorted());
            service = TableService.builder()
                    .connectionString(server.connectionString())
                    .unsortedResults()
                    .build();
        }
        fill(source, 2500);
        fill(target, 2400);
        target.upsert(row("p0", "r0", "N", 0L));
        target.insert(row("p9", "extra"));
        String untouched = target.get("p1", "r1").orElseThrow().etag().orElseThrow();
        SyncJob job = SyncJob.of(service.table("source"), service.table("target"));

        assertCounts(job.delete(true).dryRun(true).run(), 100, 1, 1, 0);
        assertCounts(job.run(), 100, 1, 0, 1);
        assertCounts(job.delete(true).run(), 0, 0, 1, 0);
        assertThat(VerifyJob.of(service.table("source"), service.table("target"))
                        .run()
                        .equal())
                .isEqualTo(2500);
        assertThat(target.get("p1", "r1").orElseThrow().etag()).contains(untouched);
    }

    static void assertCounts(SyncJob.Result result, long added, long changed, long deleted, long kept) {
        assertThat(List.of(result.added(), result.changed(), result.deleted(), result.kept()))
                .containsExactly(added, changed, deleted, kept);
    }

    @Test
    void nothingIsDeletedUnlessTheSourceWasReadToItsEnd() {
        assumeTrue(source.dialect() == Dialect.STORAGE, "An unsorted source is read whole first");
        fill(source, 300);
        target.insert(row("a", "first"));
        SyncJob job = SyncJob.of(source, target)
                .delete(true)
                .pageSize(5)
                .parallelism(1)
                .onDifference(difference -> {
                    if (difference.target().isPresent()) source.delete();
                });
        assertThatThrownBy(job::run).isInstanceOf(TableNotFoundException.class);
        assertThatThrownBy(job::run).isInstanceOf(TableNotFoundException.class);
        assertThat(target.get("a", "first")).isPresent();
    }

    @Test
    void deletionsStayInsideTheSelection() {
        List.of(row("a", "left the filter", "N", 9), row("b", "new", "N", 1)).forEach(source::insert);
        List.of(
                        row("a", "left the filter", "N", 1),
                        row("a", "gone", "N", 1),
                        row("a", "not chosen", "N", 9),
                        row("b", "elsewhere", "N", 1))
                .forEach(target::insert);
        SyncJob.of(source, target)
                .rows(RowSelection.all().partition("a").filter("N eq 1"))
                .delete(true)
                .run();
        assertThat(target.query())
                .containsExactlyInAnyOrder(
                        row("a", "left the filter", "N", 9),
                        row("a", "not chosen", "N", 9),
                        row("b", "elsewhere", "N", 1));
    }

    @Test
    void aRowThatIsWrittenInTheTargetMeanwhileIsNotDeleted() {
        target.insert(row("p", "r"));
        SyncJob.Result result = SyncJob.of(source, target)
                .delete(true)
                .allowEmptying(true)
                .listener(listener)
                .onDifference(difference -> target.upsert(row("p", "r", "N", 1)))
                .run();
        assertThat(result.deleted()).isZero();
        assertThat(notices).containsKey(TransferReason.CHANGED_MEANWHILE);
        assertThat(target.query()).containsExactly(row("p", "r", "N", 1));
    }

    @Test
    void repeatEndsWithAPassThatFindsNothing() {
        source.insert(row("p", "m"));
        SyncJob.Result result = SyncJob.of(source, target)
                .repeat(true)
                .onDifference(difference -> {
                    if (difference.key().rowKey().equals("m")) source.insert(row("p", "a"));
                })
                .run();
        assertThat(result.passes()).isEqualTo(3);
        assertThat(result.equal()).isEqualTo(2);
    }

    @Test
    void itWaitsOutAnOutage() {
        fill(source, 3000);
        AtomicBoolean first = new AtomicBoolean(true);
        SyncJob.of(source, target)
                .onDifference(difference -> {
                    if (first.getAndSet(false)) server.outage(Outage.DISCONNECT, Duration.ofSeconds(1));
                })
                .run();
        assertThat(VerifyJob.of(source, target).run().equal()).isEqualTo(3000);
    }

    @Test
    void sortedSidesNeedNoTemporaryDisk() throws Exception {
        assumeTrue(source.dialect() == Dialect.STORAGE, "Cosmos DB has no order");
        fill(source, 3000);
        ProcessBuilder command = Jvm.command(
                List.of("-Djava.io.tmpdir=" + folder.resolve("missing")),
                WithoutTemporaryDisk.class,
                server.connectionString(),
                folder.toString());
        assertThat(Jvm.run(command)).isEqualTo(new Jvm.Result(0, "3000 3000", ""));
    }

    static final class WithoutTemporaryDisk {
        public static void main(String[] args) {
            TableService service = TableService.fromConnectionString(args[0]);
            Table source = service.table("source");
            SyncJob.of(source, service.table("target")).run();
            Backup backup = BackupJob.of(source, Path.of(args[1])).run().backup();
            System.out.print(VerifyJob.of(source, service.table("target")).run().equal() + " "
                    + VerifyJob.of(source, backup).run().equal());
        }
    }
}
