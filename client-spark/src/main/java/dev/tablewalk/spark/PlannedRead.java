package dev.tablewalk.spark;

import dev.tablewalk.Piece;
import dev.tablewalk.TableService;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Pacer;
import java.util.List;
import java.util.function.DoubleFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A read, and the pieces that it is cut into. */
final class PlannedRead implements org.apache.spark.sql.connector.read.Scan, Batch {
    record Share(Piece piece, int tasks) implements InputPartition {
        PieceReader open(Read read, DoubleFunction<Pacer> pacers) {
            return new PieceReader(read, piece, new TaskRate(pacers, read.settings(), tasks));
        }
    }

    private record Readers(Read read) implements PartitionReaderFactory {
        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            return ((Share) partition).open(read, Pacer::of);
        }
    }

    private final Read read;
    private @Nullable List<Piece> pieces;

    PlannedRead(Read read) {
        this.read = read;
    }

    @Override
    public StructType readSchema() {
        return read.wanted();
    }

    @Override
    public String description() {
        try (TableService service = read.settings().connect()) {
            return "Tablewalk " + read.query(service)
                    + (read.limit() == Long.MAX_VALUE ? "" : " limit " + read.limit());
        }
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public synchronized InputPartition[] planInputPartitions() {
        if (pieces == null) {
            try (TableService service = read.settings().connect()) {
                if (!read.inferred()) Inference.checkLetterCase(service, read.settings(), read.schema());
                // One page is cheaper than the probes would be.
                pieces = read.query(service)
                        .split(
                                read.limit() <= Limits.MAX_PAGE_ROWS
                                        ? 1
                                        : read.settings().partitions());
            }
        }
        int tasks = pieces.size();
        return pieces.stream().map(piece -> new Share(piece, tasks)).toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new Readers(read);
    }
}
