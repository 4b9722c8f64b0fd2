import org.jspecify.annotations.NullMarked;

/** SQL over tables and backups. Start at {@link dev.tablewalk.sql.Sql}. It also lets exports and imports use Parquet. */
@NullMarked
@SuppressWarnings("requires-automatic") // DuckDB's jar has no module declaration.
module dev.tablewalk.sql {
    requires transitive dev.tablewalk.transfer;
    requires com.fasterxml.jackson.databind;
    requires duckdb.jdbc;
    requires java.sql;
    requires org.apache.commons.io;

    exports dev.tablewalk.sql;

    provides dev.tablewalk.transfer.spi.ParquetEngine with
            dev.tablewalk.sql.internal.parquet.DuckParquet;
}
