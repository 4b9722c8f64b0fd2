package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Makes the requests for a scheduler's tasks. Thread-safe. */
record RangeReader(TableApi api) {
    RangeReader {
        api = api.sparingOneCore();
    }

    /** A range's new rows, and what the reply weighed. */
    record Rows(List<Entity> rows, long weight) {}

    /** {@code urgent} says whether the request should pass others that wait for the pace. */
    Rows read(ScanRange range, int pageSize, BooleanSupplier urgent) {

        PageSizer.Fetched fetched = range.sizer()
                .fetch(
                        api.readingPartition(range.partition()).urgentWhen(urgent),
                        range.query(),
                        range.position(),
                        pageSize,
                        next -> {});
        return new Rows(range.accept(fetched.page()), fetched.weight());
    }

    /** The first keys that the range has left, whether or not their rows meet the filter. */
    PiecePlanner.Probe probe(ScanRange range) {

        Selection keys = range.toProbe();
        return PieceProber.probe(
                api.readingPartition(range.partition()), keys.table(), new KeyBounds(keys.partitions(), keys.rows()));
    }
}
