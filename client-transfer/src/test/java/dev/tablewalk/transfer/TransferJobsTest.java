package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs as a Java program uses them. The command's tests cover the same code through its flags. */
@ExtendWith(EmbeddedTableExtension.class)
class TransferJobsTest {
    @TempDir
    Path folder;

    EmbeddedTableService server;
    Table source;
    Table target;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        TableService service = TableService.fromConnectionString(server.connectionString());
        source = service.table("source");
        target = service.table("target");
        source.create();
        SampleRows.ROWS.forEach(source::insert);
    }

    static TransferException failure(TransferJob<?, ?> job) {
        return catchThrowableOfType(TransferException.class, job::run);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows.jsonl", "rows.csv.gz"})
    void rowsComeBackWholeFromAMisbehavingService(String name) {
        server.faults(
                Faults.seeded(1).awkwardPaging().throttling(0.1).cutBodies(0.1).lostReplies(0.3));
        Path file = folder.resolve(name);
        assertThat(ExportJob.of(source, file).run().rows()).isEqualTo(4);
        assertThat(ImportJob.of(file, target)
                        .createTable(true)
                        .rejects(folder.resolve("bad"))
                        .run()
                        .written())
                .isEqualTo(4);
        assertThat(VerifyJob.of(source, target).run())
                .extracting(VerifyJob.Result::equal, VerifyJob.Result::different)
                .containsExactly(4L, 0L);
    }

    @Test
    void aFailureHasAReasonAndAdviceInJavaTerms() throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), "PartitionKey,RowKey\n");
        assertThat(failure(ExportJob.of(source, file)))
                .hasMessage(file + " exists; overwrite(true) replaces it")
                .extracting(TransferException::reason)
                .isEqualTo(TransferReason.FILE_EXISTS);
        assertThat(failure(CopyJob.of(source, target)).reason()).isEqualTo(TransferReason.TABLE_MISSING);
        assertThat(failure(CopyJob.of(source, target).checkpoint(file)).reason())
                .isEqualTo(TransferReason.BAD_CHECKPOINT);
        assertThat(failure(CopyJob.of(source, target).createTable(true).keepTimestamp("Flag"))
                        .reason())
                .isEqualTo(TransferReason.TIMESTAMP_NAME_TAKEN);
        assertThat(failure(ImportJob.dryRun(folder.resolve("none.csv"))))
                .hasCauseInstanceOf(NoSuchFileException.class)
                .extracting(TransferException::reason)
                .isEqualTo(TransferReason.IO_FAILED);
    }

    @Test
    void aRejectsFileThatCannotBeMadeEndsTheImport() throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), "PartitionKey,RowKey\na,bare\n");
        assertThat(failure(ImportJob.of(file, source).rejects(folder.resolve("no/such")))
                        .reason())
                .isEqualTo(TransferReason.REJECTS_UNWRITABLE);
    }

    @Test
    void theListenerHearsOfStepsProgressAndNotices() throws IOException {
        List<Object> heard = new CopyOnWriteArrayList<>();
        TransferListener listener = new TransferListener() {
            @Override
            public void onStep(Step step) {
                heard.add(step);
            }

            @Override
            public void onProgress(Progress progress) {
                heard.add(progress.rows());
            }

            @Override
            public void onNotice(TransferReason reason, String message) {
                heard.add(reason);
            }
        };
        Path file = Files.writeString(folder.resolve("rows.csv"), "PartitionKey,RowKey,At\np,r,2024-02-29 13:05\n");
        VerifyJob.of(source, file)
                .readOptions(ReadOptions.defaults().columnType("At", EdmType.DATE_TIME))
                .listener(listener)
                .run();
        assertThat(heard)
                .containsExactly(
                        TransferListener.Step.READ_FILE,
                        TransferReason.TIME_ZONE_ASSUMED,
                        1L,
                        1L,
                        TransferListener.Step.COMPARE,
                        1L);
    }

    @Test
    void aPathOfAnotherFileSystemIsRefusedAtOnce() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> ExportJob.of(source, zip.getPath("rows.csv")))
                    .withMessageContaining("default file system");
        }
    }

    @Test
    void anImportWhoseServiceIsGoneSaysThatItWaitsAndAccountsForItsRows() throws IOException {
        List<String> heard = new CopyOnWriteArrayList<>();
        TransferListener listener = new TransferListener() {
            @Override
            public void onStep(Step step) {
                server.outage(Outage.BUSY, Duration.ofMinutes(5));
            }

            @Override
            public void onWaiting(Waiting waiting) {
                heard.add(waiting.cause().code());
            }

            @Override
            public void onNotice(TransferReason reason, String message) {
                heard.add(message);
            }
        };
        Path file = Files.writeString(folder.resolve("rows.csv"), "PartitionKey,RowKey\nq,1\nq,2\n");
        ImportJob job = ImportJob.of(file, source).listener(listener).cancelWhen(() -> !heard.isEmpty());
        assertThatThrownBy(job::run).isInstanceOf(CancellationException.class);
        assertThat(heard)
                .startsWith("ServerBusy")
                .endsWith("Read 1 row: 0 written, 0 skipped, 0 rejected, 1 not known to be written");
    }

    @Test
    void differencesAreValues() {
        CopyJob.of(source, target)
                .createTable(true)
                .rows(RowSelection.all().filter(Filter.eq("Flag", true)).filter("PartitionKey eq 'a'"))
                .run();
        target.upsertMerge(Entity.builder("a", " 007 ").set("Mixed", 5).build());
        List<RowDifference> differences = new ArrayList<>();
        VerifyJob.of(source, target)
                .rows(RowSelection.all().partition("a"))
                .onDifference(differences::add)
                .run();
        assertThat(differences)
                .extracting(RowDifference::kind)
                .containsExactly(RowDifference.Kind.CHANGED, RowDifference.Kind.ONLY_IN_SOURCE);
        assertThat(differences.get(0).properties()).containsExactly("Mixed");
        assertThat(differences.get(0).target().orElseThrow().getInt("Mixed")).isEqualTo(5);
    }

    @Test
    void aCancelledImportResumesAndARejectKeepsItsLine() throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), "PartitionKey,RowKey\nq,1\nq,2\nq,3\na,bare\n");
        ImportJob job =
                ImportJob.of(file, source).rejects(folder.resolve("bad")).checkpoint(folder.resolve("checkpoint"));
        source.upsert(Entity.builder("a", "bare").set("Theirs", 1).build());
        AtomicInteger asked = new AtomicInteger();
        assertThatThrownBy(job.cancelWhen(() -> asked.incrementAndGet() > 2)::run)
                .isInstanceOf(CancellationException.class);
        assertThat(source.query().partition("q").count()).isEqualTo(2);

        ImportJob.Result result = job.run();

        assertThat(List.of(result.read(), result.written(), result.rejected())).containsExactly(4L, 3L, 1L);
        assertThat(result.exampleReject()).contains("line 5: the row (\"a\", \"bare\") exists already; see ImportMode");
        assertThat(job.skipIfComplete().run().alreadyComplete()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "GB18030"})
    void aByteOrderMarkIsNoData(String encoding) throws IOException {
        Charset charset = Charset.forName(encoding);
        Path file = Files.writeString(
                folder.resolve("rows.json"), "\ufeff[{\"PartitionKey\":\"営\",\"RowKey\":\"r\"}]", charset);
        ReadOptions options = encoding.startsWith("UTF")
                ? ReadOptions.defaults()
                : ReadOptions.defaults().encoding(charset);
        ImportJob.of(file, target)
                .createTable(true)
                .readOptions(options)
                .rejects(folder.resolve("bad"))
                .run();
        assertThat(target.query().map(Entity::partitionKey)).containsExactly("営");
    }
}
