package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RekeyingTest extends JobTest {
    static final RowTemplate KEYS = RowTemplate.none()
            .partitionKey("{Customer}")
            .rowKey("{RowKey:pad6}")
            .rename("N", "Number");

    SyncJob sync() {
        return SyncJob.of(source, target).template(KEYS).delete(true).listener(listener);
    }

    long differences() {
        return VerifyJob.of(source, target).template(KEYS).run().different();
    }

    @BeforeEach
    void seed() {
        for (int i = 0; i < 300; i++) server.put("source", "p", "" + i, Map.of("Customer", "c" + i % 7, "N", i));
    }

    @Test
    void theNewTableCatchesUpWithoutGhosts() {
        CopyJob.of(source, target).template(KEYS).run();
        assertThat(differences()).isZero();
        source.upsertMerge(row("p", "1", "N", -1));
        source.upsertMerge(row("p", "2", "Customer", "moved"));
        source.deleteIfExists("p", "3");
        assertThat(differences()).isEqualTo(4);
        SyncJob.Result result = sync().run();
        assertThat(List.of(result.added(), result.changed(), result.deleted(), result.equal()))
                .containsExactly(1L, 1L, 2L, 297L);
        assertThat(differences()).isZero();
        assertThat(target.get("moved", "000002")).contains(row("moved", "000002", "Customer", "moved", "Number", 2));
    }

    @Test
    void collidingKeysAreReportedBeforeAnyWrite() {
        source.upsert(row("q", "01", "Customer", "c1"));
        assertRefused(sync(), TransferReason.KEYS_COLLIDE, "both become", "000001");
        assertThat(target.query().count()).isZero();
        List<RowDifference.Kind> kinds = new ArrayList<>();
        VerifyJob.of(source, target)
                .template(KEYS)
                .onDifference(difference -> kinds.add(difference.kind()))
                .run();
        assertThat(kinds).containsOnlyOnce(RowDifference.Kind.REPEATED_IN_SOURCE);
    }

    @Test
    void aForgottenOrMistypedTemplateDoesNotEmptyTheNewTable() {
        sync().run();
        assertRefused(sync().template(KEYS.rowKey("{RowKey:pad7}")), TransferReason.WOULD_EMPTY);
        assertRefused(sync().template(RowTemplate.none()), TransferReason.WOULD_EMPTY);
        assertThatIllegalArgumentException()
                .isThrownBy(sync().rows(RowSelection.all().rowFrom("2"))::run)
                .withMessageContaining("old keys");
        assertThat(differences()).isZero();
    }

    @Test
    void copiesFollowTheirRows() {
        Table old = service.table("old");
        old.create();
        CopiedRowsTest.put(old, "1", "ann");
        SyncJob job = SyncJob.of(old, target)
                .template(RowTemplate.none().rowKey("{RowKey:pad2}"))
                .delete(true);
        job.run();
        UpdateJob.of(old).set("Owner", "bob").run();
        job.run();
        assertThat(CopiedRowsTest.keys(target)).containsExactly("01", "bob!01");
        assertThat(job.run().equal()).isEqualTo(2);
    }
}
