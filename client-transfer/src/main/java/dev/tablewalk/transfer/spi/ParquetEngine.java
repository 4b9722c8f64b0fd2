package dev.tablewalk.transfer.spi;

import dev.tablewalk.model.Entity;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes Parquet. It is found as a service, so that this library does not carry DuckDB. */
public interface ParquetEngine {
    /** Collects rows, and writes the file once their columns are known. One thread at a time may use it. */
    interface Writer extends Closeable {
        /** Throws an IllegalArgumentException for a row that the file cannot hold. */
        void write(Entity row);

        void finish(Path file) throws IOException;
    }

    /** An open file. */
    interface Reader extends Closeable {
        long rows();

        /** Whether an export wrote the file, so that all in it has its type. */
        boolean isExport();

        /** The names of the properties, and of the keys. */
        List<String> columns();

        /** The columns whose values are given as text since no property's type holds them, with their types in the file. */
        Map<String, String> columnsAsText();

        /** Starts a pass. */
        void rewind();

        /** Moves to the next row, and says whether there is one. */
        boolean next() throws IOException;

        /**
         * A value of this row, by its place in {@link #columns()}: one of the eight types, a {@code LocalDateTime} for a time without an offset, or null.
         *
         * @throws IllegalArgumentException if it does not have the type that the file names
         */
        @Nullable
        Object value(int column) throws IOException;
    }

    Writer writer(BooleanSupplier cancelled) throws IOException;

    Reader reader(Path file) throws IOException;
}
