import org.jspecify.annotations.NullMarked;

/** A client for Azure Table Storage. Start at {@link dev.tablewalk.TableService}. */
@NullMarked
@SuppressWarnings("module") // The other libraries are built after this module.
module dev.tablewalk {
    requires com.fasterxml.jackson.core;
    requires java.xml;
    requires org.apache.commons.codec;
    requires transitive okhttp3;
    requires static transitive org.jspecify;

    exports dev.tablewalk;
    exports dev.tablewalk.admin;
    exports dev.tablewalk.http;
    exports dev.tablewalk.keys;
    exports dev.tablewalk.model;
    exports dev.tablewalk.spi to
            dev.tablewalk.mapper,
            dev.tablewalk.sql,
            dev.tablewalk.transfer;
}
