package dev.tablewalk.transfer;

import dev.tablewalk.testkit.EmbeddedTableService;
import org.junit.jupiter.api.Nested;

/** The tests of the jobs once more, on a service that has no order. */
class CosmosJobsTest {
    @Nested
    class AccountBackups extends AccountBackupTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class Backups extends BackupJobTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class CopiedRows extends CopiedRowsTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class Rekeying extends RekeyingTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class SafeDefaults extends SafeDefaultsTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class Syncs extends SyncJobTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class Undoing extends UndoJobTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }

    @Nested
    class Updates extends UpdateJobTest {
        @Override
        EmbeddedTableService start() {
            return EmbeddedTableService.startCosmos();
        }
    }
}
