package dev.tablewalk.examples;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.MappedBulkWriter;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Loads a SQL table of any size, with neither side holding all of it in memory. Loading twice does no harm. */
public final class SqlLoad {
    private SqlLoad() {}

    // snippet: invoice
    record Invoice(
            @PartitionKey String customer,
            @RowKey(width = 10) long id,
            BigDecimal total,
            Instant issued,
            @Nullable String note) {}
    // end

    /** Returns the number of rows written. */
    public static long load(Connection sql, Table table) throws SQLException {
        // snippet: sql
        sql.setAutoCommit(false); // PostgreSQL streams only inside a transaction
        try (Statement select = sql.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
                MappedBulkWriter<Invoice> out =
                        MappedTable.of(table, Invoice.class).bulkWriter()) {
            select.setFetchSize(1000); // MySQL also needs useCursorFetch=true in its URL
            try (ResultSet row = select.executeQuery("SELECT customer, id, total, issued, note FROM invoices")) {
                while (row.next()) {
                    out.overwrite(new Invoice(
                            row.getString("customer"),
                            row.getLong("id"),
                            row.getBigDecimal("total"),
                            row.getObject("issued", OffsetDateTime.class).toInstant(),
                            row.getString("note")));
                }
            }
            out.flush();
            return out.written();
        }
        // end
    }
}
