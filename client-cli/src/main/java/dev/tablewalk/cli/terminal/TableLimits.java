package dev.tablewalk.cli.terminal;

import java.util.List;

/** The service's published limits that the command reports on, or sizes its own work by. */
public final class TableLimits {
    public static final int MAX_PROPERTIES = 252;
    public static final int MAX_ENTITY_BYTES = 1024 * 1024;
    public static final int MAX_VALUE_BYTES = 64 * 1024;
    public static final int SAFE_KEY_LENGTH = 512;
    public static final int MAX_PAGE_ROWS = 1000;
    public static final List<String> SYSTEM_PROPERTIES = List.of("PartitionKey", "RowKey", "Timestamp");

    private TableLimits() {}
}
