package dev.tablewalk.sql.internal.parquet;

import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parquet through DuckDB. docs/stored-formats.md specifies the columns. */
public final class DuckParquet implements ParquetEngine {
    static final String TYPE = "@type";
    static final String NANOS = "@nanos";

    /** The key in a file's metadata that marks an export. Its value is the version of the layout. */
    static final String MARK = "tablewalk";

    static final String VERSION = "1";

    @Override
    public Writer writer(BooleanSupplier cancelled) throws IOException {
        return checked(() -> new ParquetWriter(cancelled));
    }

    @Override
    public Reader reader(Path file) throws IOException {
        return checked(() -> new ParquetReader(file));
    }

    static <T extends @Nullable Object> T checked(Supplier<T> action) throws IOException {
        try {
            return action.get();
        } catch (SqlProblem e) {
            throw failure(e);
        }
    }

    static IOException failure(SqlProblem e) {
        return new IOException(
                String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
    }
}
