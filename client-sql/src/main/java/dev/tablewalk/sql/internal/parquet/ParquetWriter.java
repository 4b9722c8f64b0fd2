package dev.tablewalk.sql.internal.parquet;

import dev.tablewalk.model.Entity;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.sql.internal.engine.StagedTable;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;

/** Collects an export's rows in DuckDB, and has it write the file. */
final class ParquetWriter implements ParquetEngine.Writer {

    private static final long USUAL_GROUP_ROWS = 60 * Database.VECTOR_ROWS;
    private static final long GROUP_BYTES = 32L << 20;

    private final Database database;
    private final StagedTable rows;

    ParquetWriter(BooleanSupplier cancelled) {
        database = new Database(Database.USUAL_MEMORY, cancelled);
        rows = new StagedTable(database, "staged");
    }

    @Override
    public void write(Entity row) {
        try {
            rows.add(row);
        } catch (SqlProblem e) {
            throw new UncheckedIOException(DuckParquet.failure(e));
        }
    }

    @Override
    public void finish(Path file) throws IOException {
        StringJoiner select = new StringJoiner(", ");
        rows.named(List.of()).forEach((name, column) -> {
            select.add(column.forParquet() + " AS " + Database.name(name));
            column.nanos().ifPresent(nanos -> select.add(nanos + " AS " + Database.name(name + DuckParquet.NANOS)));
            column.types().ifPresent(types -> select.add(types + " AS " + Database.name(name + DuckParquet.TYPE)));
        });
        long rowBytes = 1 + rows.bytes() / Math.max(1, rows.rows());
        try {
            rows.flush();
            database.execute("SET preserve_insertion_order = false");
            database.allowForRowsOf(rowBytes);
            database.execute("COPY (SELECT " + select + " FROM " + rows.name() + ") TO "
                    + Database.text(file.toAbsolutePath().toString())
                    + " (FORMAT parquet, USE_TMP_FILE false, ROW_GROUP_SIZE "
                    + Math.max(Database.VECTOR_ROWS, Math.min(USUAL_GROUP_ROWS, GROUP_BYTES / rowBytes))
                    + ", KV_METADATA {" + DuckParquet.MARK + ": '" + DuckParquet.VERSION + "'})");
        } catch (SqlProblem e) {
            throw DuckParquet.failure(e);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
