package dev.tablewalk.transfer;

import com.tngtech.archunit.library.GeneralCodingRules;
import dev.tablewalk.support.Architecture;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    final Architecture transfer = new Architecture("dev.tablewalk.transfer", ExportJob.class);

    @Test
    void eachPackageUsesOnlyThoseBeforeItAndThePublicEnumsAndCallbacks() {
        transfer.assertLayers(
                type -> type.isEnum() || type.isInterface(),
                ".internal.io",
                ".internal.csv",
                ".internal.json",
                ".internal.reshape",
                ".internal.backup",
                ".internal.job",
                "");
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
                BackupJob.class,
                Backup.class,
                RowTemplate.class,
                ReadOptions.class,
                RowSelection.class);
    }
}
