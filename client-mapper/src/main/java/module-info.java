import org.jspecify.annotations.NullMarked;

/** Maps rows to your own classes. Start at {@link dev.tablewalk.mapper.MappedTable}. */
@NullMarked
module dev.tablewalk.mapper {
    requires transitive dev.tablewalk;
    requires com.fasterxml.jackson.core;
    requires io.leangen.geantyref;
    requires org.apache.commons.codec;
    requires static com.fasterxml.jackson.databind;

    exports dev.tablewalk.mapper;
}
