package dev.tablewalk.http;

/** The two services that speak this protocol. */
public enum Dialect {
    /** Azure Storage, and the emulators of it. */
    STORAGE,
    /** Azure Cosmos DB for Table: another merge verb, batches of 2 MB, and results in no order. */
    COSMOS
}
