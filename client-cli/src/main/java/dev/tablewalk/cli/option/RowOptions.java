package dev.tablewalk.cli.option;

import dev.tablewalk.Table;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.RowSelection;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.util.Objects;
import java.util.Optional;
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

    @Option(
            names = "--raw-filter",
            paramLabel = "ODATA",
            description = "A condition that is sent as it is. Nothing checks it, nor the rows that come back.")
    private @Nullable String rawFilter;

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
            converter = Age.Converter.class,
            description = "Rows last written longer ago than this, like 90d, 12h, 30min or 6mo.")
    private @Nullable Age olderThan;

    @Option(
            names = "--newer-than",
            paramLabel = "AGE",
            converter = Age.Converter.class,
            description = "Rows written since then.")
    private @Nullable Age newerThan;

    /** The rows that the flags choose for a job that only reads them. It tells of a filter that may not mean what it seems to on this table, which is null for a job that takes its own sample. */
    public RowSelection selection(@Nullable Table table, Terminal terminal) {
        unclearAge()
                .ifPresent(
                        age -> terminal.note("Note: " + age.text() + " is taken as minutes; months are written mo."));
        RowSelection rows = all();
        if (filter == null) return rows;
        Filter parsed = Filter.parse(filter);
        TypeMismatches mismatches = new TypeMismatches(parsed, terminal);
        if (table != null) mismatches.sample(meantBy(parsed).query(table));
        return rows.onRejected(mismatches::check);
    }

    /** Conditions on the keys make the sample one of the rows that are meant. */
    private RowSelection meantBy(Filter parsed) {
        RowSelection meant = keys();
        for (Filter part : parsed.conjuncts()) {
            if (part instanceof Filter.Comparison test
                    && test.property().equals("PartitionKey")
                    && test.operator() != Filter.Operator.NE) {
                meant = meant.filter(part);
            }
        }
        return meant;
    }

    /** The same for a job that overwrites or deletes them. The job checks the filter itself. */
    public RowSelection selectionToChange() {
        unclearAge().ifPresent(age -> {
            throw new IllegalArgumentException(Age.bothReadings(age.text()));
        });
        return all();
    }

    private Optional<Age> unclearAge() {
        return Stream.of(olderThan, newerThan)
                .filter(age -> age != null && age.unclear())
                .findFirst();
    }

    private RowSelection all() {
        Instant now = Instant.now();
        if (olderThan != null && newerThan != null && !olderThan.before(now).isAfter(newerThan.before(now))) {
            throw new IllegalArgumentException("No row can be both; --older-than must be less than --newer-than");
        }
        RowSelection rows = keys();
        try {
            if (filter != null) rows = rows.filter(filter);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    e.getMessage()
                            + (filter != null && filter.isBlank()
                                    ? ""
                                    : ". --raw-filter sends a text as it is, unchecked"),
                    e);
        }
        if (rawFilter != null) rows = rows.rawFilter(rawFilter);
        if (olderThan != null) {
            rows = olderThan.amount() instanceof Period period
                    ? rows.olderThan(period)
                    : rows.olderThan(Duration.from(olderThan.amount()));
        }
        if (newerThan == null) return rows;
        return newerThan.amount() instanceof Period period
                ? rows.newerThan(period)
                : rows.newerThan(Duration.from(newerThan.amount()));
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

    public boolean isGiven() {
        return Stream.of(
                        filter,
                        rawFilter,
                        partition,
                        partitionPrefix,
                        partitionFrom,
                        partitionUntil,
                        rowPrefix,
                        rowFrom,
                        rowUntil,
                        olderThan,
                        newerThan)
                .anyMatch(Objects::nonNull);
    }
}
