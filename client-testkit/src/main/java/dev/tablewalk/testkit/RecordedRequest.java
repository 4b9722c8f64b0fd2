package dev.tablewalk.testkit;

import dev.tablewalk.testkit.internal.odata.RequestLog;

/**
 * One request that the {@link EmbeddedTableService} has answered. Immutable.
 *
 * <pre>{@code
 * server.clearRequests();
 * orders.findOpen("acme");
 * assertThat(server.requests()).noneMatch(RecordedRequest::isTableScan);
 * }</pre>
 */
public final class RecordedRequest {
    private final RequestLog.Entry entry;

    RecordedRequest(RequestLog.Entry entry) {
        this.entry = entry;
    }

    /** The HTTP method. Each spelling of a merge is {@code MERGE}, and a transaction is a {@code POST}. */
    public String method() {
        return entry.method();
    }

    /** Empty for a request on the whole account, or one that was refused before it was understood. */
    public String table() {
        return entry.table();
    }

    /** A query's filter as it was sent, or empty. */
    public String filter() {
        return entry.filter();
    }

    /** The HTTP status. A transaction has 202 even if it failed. */
    public int status() {
        return entry.status();
    }

    /** The rows that a query looked at, whether or not they matched. It is zero for any other request. */
    public int rowsExamined() {
        return entry.rowsExamined();
    }

    /** Whether it is a query that does not bound the PartitionKey on both sides, so that its cost grows with the table. */
    public boolean isTableScan() {
        return entry.tableScan();
    }

    @Override
    public String toString() {
        return method() + " " + table() + (filter().isEmpty() ? "" : " where " + filter()) + ": " + status()
                + (rowsExamined() == 0 ? "" : ", " + rowsExamined() + " rows examined")
                + (isTableScan() ? ", a table scan" : "");
    }
}
