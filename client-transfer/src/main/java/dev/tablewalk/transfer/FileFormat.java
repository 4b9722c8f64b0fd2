package dev.tablewalk.transfer;

/** The formats of files. docs/files.md specifies them. All but Parquet may be gzipped. */
public enum FileFormat {
    /** JSON Lines, which is lossless. On reading, a JSON array or objects over several lines are taken too. */
    JSONL,
    /** Storage Explorer's CSV, in which each property has a second column for its type. */
    CSV,
    /** Parquet, for analysis. It needs tablewalk-sql among your dependencies. */
    PARQUET,
    /** Web server logs in the W3C extended format, as IIS writes them. They are only read. */
    W3C
}
