package dev.tablewalk.mapper.internal.write;

/** What a mapped write does. Each means what the {@code MappedTable} method of the same name does. */
public enum WriteAction {
    INSERT,
    UPSERT,
    UPSERT_MERGE,
    REPLACE,
    MERGE,
    OVERWRITE,
    DELETE;

    boolean mayAddRow() {
        return this != REPLACE && this != MERGE && this != DELETE;
    }
}
