package dev.tablewalk.cli.option;

import dev.tablewalk.Table;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.RowSelection;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose rows. */
public final class RowOptions {
    @Option(
            names = "--filter",
            paramLabel = "ODATA",
            description =
                    "A condition, like \"Pages gt 100 and Author eq 'Austen'\". Other literals: 5L for an Int64, datetime'2024-02-29T13:05:00Z', guid'...'.")
    private @Nullable String filter;

    @Option(names = "--partition", paramLabel = "KEY", description = "Only this partition.")
    private @Nullable String partition;

    @Option(names = "--partition-prefix", paramLabel = "TEXT", description = "Partition keys that start with this.")
    private @Nullable String partitionPrefix;

    @Option(names = "--partition-from", paramLabel = "KEY", description = "This partition key and later ones.")
    private @Nullable String partitionFrom;

    @Option(names = "--partition-until", paramLabel = "KEY", description = "Partition keys before this one.")
    private @Nullable String partitionUntil;

    @Option(names = "--row-prefix", paramLabel = "TEXT", description = "Row keys that start with this.")
    private @Nullable String rowPrefix;

    @Option(names = "--row-from", paramLabel = "KEY", description = "This row key and later ones.")
    private @Nullable String rowFrom;

    @Option(names = "--row-until", paramLabel = "KEY", description = "Row keys before this one.")
    private @Nullable String rowUntil;

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            converter = DurationConverter.class,
            description = "Rows last written longer ago than this, like 90d or 12h.")
    private @Nullable Duration olderThan;

    @Option(
            names = "--newer-than",
            paramLabel = "AGE",
            converter = DurationConverter.class,
            description = "Rows written since then.")
    private @Nullable Duration newerThan;

    /** The rows that the flags choose. It warns of a filter that may not mean what it seems to on this table, if there is one. */
    public RowSelection selection(@Nullable Table table, Terminal terminal) {
        if (olderThan != null && newerThan != null && olderThan.compareTo(newerThan) >= 0) {
            throw new IllegalArgumentException("No row can be both; --older-than must be less than --newer-than");
        }
        RowSelection keys = keys();
        if (filter == null) return aged(keys);
        RowSelection rows = aged(keys.filter(filter));
        Filter parsed;
        try {
            parsed = Filter.parse(filter);
        } catch (IllegalArgumentException e) {
            terminal.problem("Warning: " + e.getMessage()
                    + ". It is sent as it is, and the service alone decides which rows match.");
            return rows;
        }
        if (table == null) return rows;
        TypeMismatches mismatches = new TypeMismatches(parsed, terminal);
        // Conditions on the keys make the sample one of the rows that are meant.
        RowSelection meant = keys;
        for (Filter part : parsed.conjuncts()) {
            if (part instanceof Filter.Comparison test
                    && test.property().equals("PartitionKey")
                    && test.operator() != Filter.Operator.NE) {
                meant = meant.filter(part);
            }
        }
        mismatches.sample(meant.query(table));
        return rows.onRejected(mismatches::check);
    }

    private RowSelection aged(RowSelection rows) {
        RowSelection old = olderThan == null ? rows : rows.olderThan(olderThan);
        return newerThan == null ? old : old.newerThan(newerThan);
    }

    private RowSelection keys() {
        RowSelection rows = RowSelection.all();
        if (partition != null) rows = rows.partition(partition);
        if (partitionPrefix != null) rows = rows.partitionPrefix(partitionPrefix);
        if (partitionFrom != null) rows = rows.partitionFrom(partitionFrom);
        if (partitionUntil != null) rows = rows.partitionUntil(partitionUntil);
        if (rowPrefix != null) rows = rows.rowPrefix(rowPrefix);
        if (rowFrom != null) rows = rows.rowFrom(rowFrom);
        return rowUntil == null ? rows : rows.rowUntil(rowUntil);
    }

    /** An empty prefix or lower bound, as from an unset shell variable, narrows nothing. */
    public boolean narrows() {
        return Stream.of(filter, partition, partitionUntil, rowUntil, olderThan, newerThan)
                        .anyMatch(Objects::nonNull)
                || Stream.of(partitionPrefix, partitionFrom, rowPrefix, rowFrom)
                        .anyMatch(text -> text != null && !text.isEmpty());
    }
}
