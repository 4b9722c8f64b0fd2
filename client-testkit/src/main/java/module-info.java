import org.jspecify.annotations.NullMarked;

/** An in-process Table service. It shares no code with the client, so one misreading cannot hide in both. */
@NullMarked
module dev.tablewalk.testkit {
    requires com.fasterxml.jackson.core;
    requires java.sql;
    requires java.xml;
    requires static transitive org.jspecify;
    requires static org.junit.jupiter.api;

    exports dev.tablewalk.testkit;
}
