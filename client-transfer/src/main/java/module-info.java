import org.jspecify.annotations.NullMarked;

/** Exports, imports, copies and verifies tables. Start at {@link dev.tablewalk.transfer.ExportJob}. */
@NullMarked
@SuppressWarnings("module") // The SQL library is built after this module.
module dev.tablewalk.transfer {
    requires transitive dev.tablewalk;
    requires com.fasterxml.jackson.core;
    requires org.apache.commons.codec;
    requires org.apache.commons.compress;
    requires org.apache.commons.csv;
    requires org.apache.commons.io;

    exports dev.tablewalk.transfer;
    exports dev.tablewalk.transfer.spi to
            dev.tablewalk.sql;

    uses dev.tablewalk.transfer.spi.ParquetEngine;
}
