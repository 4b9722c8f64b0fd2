import org.jspecify.annotations.NullMarked;

/** Exports, imports, copies and verifies tables. Start at {@link dev.tablewalk.transfer.ExportJob}. */
@NullMarked
module dev.tablewalk.transfer {
    requires transitive dev.tablewalk;
    requires com.fasterxml.jackson.core;
    requires org.apache.commons.codec;
    requires org.apache.commons.compress;
    requires org.apache.commons.csv;
    requires org.apache.commons.io;

    exports dev.tablewalk.transfer;
}
