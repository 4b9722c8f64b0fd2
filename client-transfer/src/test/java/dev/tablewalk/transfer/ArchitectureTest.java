package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.library.GeneralCodingRules;
import dev.tablewalk.support.Architecture;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.diff.Difference;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.load.LoadMode;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture transfer = new Architecture("dev.tablewalk.transfer", ExportJob.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        transfer.assertLayers(
                ".spi",
                ".internal.io",
                ".internal.cells",
                ".internal.format",
                ".internal.csv",
                ".internal.json",
                ".internal.weblog",
                ".internal.parquet",
                ".internal.reshape",
                ".internal.chain",
                ".internal.sort",
                ".internal.undolog",
                ".internal.job",
                ".internal.files",
                ".internal.diff",
                ".internal.export",
                ".internal.load",
                ".internal.copy",
                ".internal.update",
                ".internal.delete",
                ".internal.undo",
                ".internal.sync",
                ".internal.verify",
                ".internal.backup",
                "");
    }

    /** The engines cannot use the public enums, which lie beside the facades. So each has a twin, and they go by their names. */
    @Test
    void eachPublicEnumHasTheNamesOfItsTwin() {
        Map.of(
                        TransferReason.class,
                        Reason.class,
                        TransferListener.Step.class,
                        JobEvents.Step.class,
                        ImportMode.class,
                        LoadMode.class,
                        RowDifference.Kind.class,
                        Difference.Kind.class,
                        ReadOptions.DateOrder.class,
                        CellSettings.DateOrder.class,
                        ReadOptions.DecimalMark.class,
                        CellSettings.DecimalMark.class,
                        ReadOptions.BinaryFormat.class,
                        CellSettings.BinaryFormat.class)
                .forEach((published, twin) -> assertThat(Arrays.toString(twin.getEnumConstants()))
                        .isEqualTo(Arrays.toString(published.getEnumConstants())));
        assertThat(FileFormat.values()).allMatch(format -> FileFormats.named(format.name()) != null);
    }

    @Test
    void itKeepsOutOfTheCoresEngines() {
        transfer.assertUsesOnly(Architecture.SHARED_CORE);
    }

    @Test
    void itPrintsNothing() {
        GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(transfer.classes());
    }

    @Test
    void theSettingsAreImmutable() {
        transfer.assertFinalFields(
                TransferJob.class,
                ExportJob.class,
                ImportJob.class,
                CopyJob.class,
                VerifyJob.class,
                SyncJob.class,
                UpdateJob.class,
                UndoJob.class,
                AccountBackupJob.class,
                AccountBackup.class,
                BackupJob.class,
                Backup.class,
                RowTemplate.class,
                ReadOptions.class,
                RowSelection.class);
    }

    @Test
    void nothingIsKeptOutsideObjects() {
        transfer.assertNoStaticState();
    }
}
