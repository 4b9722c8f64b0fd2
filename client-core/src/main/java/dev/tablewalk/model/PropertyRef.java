package dev.tablewalk.model;

/** Names a property in a way that a compiler has checked, as the mapper's {@code Field} does. */
public interface PropertyRef {
    /** The name, as a filter or a selection on the query takes it. */
    String name();
}
