package dev.tablewalk.transfer.internal.load;

/** What an import does with a row that exists. The public {@code ImportMode} has the same names, which enter checkpoints. */
public enum LoadMode {
    INSERT,
    UPSERT,
    MERGE,
    SKIP
}
