package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.IndexRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on rows of which a mapped class keeps copies. */
class CopiedRowsTest extends JobTest {
    static final RowSelection ONLY_FIRST = RowSelection.all().rowUntil("2");

    @BeforeEach
    void seed() {
        put(source, "1", "ann");
        put(source, "2", "bob");
    }

    /** As the mapper writes it. */
    static void put(Table table, String id, String owner) {
        table.upsert(row(
                "p", id, "Owner", owner, "TablewalkCopies", "byOwner=Owner:text/~copy!byOwner!" + owner + "!" + id));
        table.upsert(row("p", "~copy!byOwner!" + owner + "!" + id, "Owner", owner));
    }

    static List<String> keys(Table table) {
        return table.query().stream()
                .map(Entity::key)
                .sorted()
                .map(key -> key.rowKey().replace("~copy!byOwner!", ""))
                .toList();
    }

    @Test
    void anUpdateMovesTheCopies() {
        assertThat(UpdateJob.of(source)
                        .rows(ONLY_FIRST)
                        .set("Owner", "cy")
                        .run()
                        .changed())
                .isOne();
        assertThat(keys(source)).containsExactly("1", "2", "bob!2", "cy!1");

        assertThat(UpdateJob.of(source).remove("Owner").run().read()).isEqualTo(2);
        assertThat(keys(source)).containsExactly("1", "2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> UpdateJob.of(source).remove("TablewalkCopies"));
    }

    @Test
    void aDryRunFailsTheRowsThatTheUpdateWould() {
        UpdateJob unfit = UpdateJob.of(source).set("Owner", 5).onFailure((key, message) -> {});
        assertThat(unfit.dryRun((row, changed) -> {}).run().failed()).isEqualTo(2);
        assertThat(unfit.run().failed()).isEqualTo(2);
    }

    @Test
    void aDeleteTakesTheCopiesOfItsRowsAlone() {
        RowSelection last = RowSelection.all().rowFrom("2");
        assertThat(DeleteJob.of(source, last).dryRun(true).run().deleted()).isOne();
        assertThat(DeleteJob.of(source, last).run().deleted()).isOne();
        assertThat(keys(source)).containsExactly("1", "ann!1");
    }

    @Test
    void aCopyOfSomeRowsOrWithNewKeysMakesTheCopiesAnew() {
        CopyJob.of(source, target).rows(ONLY_FIRST).run();
        assertThat(keys(target)).containsExactlyInAnyOrder("1", "ann!1");

        DeleteJob.of(target, RowSelection.all()).run();
        CopyJob.of(source, target)
                .template(RowTemplate.none().rowKey("n{RowKey}"))
                .run();
        assertThat(keys(target)).containsExactlyInAnyOrder("n1", "n2", "ann!n1", "bob!n2");
    }

    @Test
    void newKeysAreRefusedBeforeAnyWriteWhereCopiesCannotFollow() throws IOException {
        source.upsertMerge(row("p", "2", "TablewalkCopies", "~copy!byOwner!bob!2"));
        RowTemplate newKeys = RowTemplate.none().rowKey("n{RowKey}");
        assertThatThrownBy(CopyJob.of(source, target).template(newKeys)::run).hasMessageContaining("indexes().build()");

        Path file = folder.resolve("rows.jsonl");
        ExportJob.of(source, file).run();
        assertThat(ImportJob.of(file, target)
                        .template(newKeys)
                        .rejects(folder.resolve("rejects.csv"))
                        .run()
                        .rejected())
                .isEqualTo(4);
        assertThat(keys(target)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aSyncLeavesEachRowWithJustItsCopies(boolean narrowed, boolean deletes) {
        put(target, "0", "extra");
        put(target, "1", "old");
        RowSelection rows = narrowed ? ONLY_FIRST : RowSelection.all();
        SyncJob.of(source, target).rows(rows).delete(deletes).run();

        List<String> expected = new ArrayList<>(List.of("1", "ann!1"));
        if (!narrowed) expected.addAll(List.of("2", "bob!2"));
        if (!deletes) expected.addAll(List.of("0", "extra!0"));
        assertThat(keys(target)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(VerifyJob.of(source, target).rows(rows).run().different() == 0)
                .isEqualTo(deletes);
    }

    @Test
    void aJobThatAddsRowsSuspendsTheTargetsIndexes() throws IOException {
        Table records = service.table("targetTablewalkIndex");
        records.create();
        Entity ready = IndexRecord.of("//", "byOwner", "copy", List.of("PartitionKey"))
                .in(IndexRecord.State.READY)
                .row();
        for (TransferJob<?, ?> job : List.of(
                SyncJob.of(source, target).listener(listener),
                CopyJob.of(source, target).listener(listener),
                importOf("rows.csv", "PartitionKey,RowKey\np,9\n"))) {
            records.upsert(ready);
            notices.clear();
            job.run();
            assertThat(records.query().map(record -> record.getString("State"))).containsExactly("SUSPENDED");
            assertThat(notices.get(TransferReason.INDEX_SUSPENDED)).contains("byOwner", "indexes().build()");
        }
        records.upsert(ready);
        SyncJob.of(source, target).run();
        assertThat(records.query()).containsExactly(ready);
        assertThatIllegalArgumentException().isThrownBy(CopyJob.of(source, records)::run);
    }

    @Test
    void aDryRunWarnsOfASuspensionAndAnUndoRecallsIt() {
        Table records = service.table("targetTablewalkIndex");
        records.create();
        Entity ready = IndexRecord.of("//", "email", "unique", List.of("Email"))
                .in(IndexRecord.State.READY)
                .row();
        records.upsert(ready);
        target.insert(row("p", "r", "Email", "a"));
        UpdateJob job = UpdateJob.of(target).set("Email", "b").listener(listener);
        job.dryRun((before, after) -> {}).run();
        assertThat(notices.remove(TransferReason.INDEX_SUSPENDED)).contains("would be suspended", "duplicates");
        assertThat(records.query()).containsExactly(ready);
        job.undoLog(folder.resolve("log")).run();
        assertThat(notices.remove(TransferReason.INDEX_SUSPENDED)).hasLineCount(1);
        UndoJob.of(folder.resolve("log"), service).listener(listener).run();
        assertThat(notices.get(TransferReason.INDEX_SUSPENDED))
                .contains("indexes().build()")
                .hasLineCount(1);
    }
}
