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
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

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

    @Option(
            names = "--partition",
            paramLabel = "KEY",
            description =
                    "Only this partition. Each flag for a key takes values with codecs, like '{42:pad10}', '{2024-02-29T13:00Z:ticks}' or '{now-1h:instant}'.")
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

    @Spec(Spec.Target.MIXEE)
    private CommandLine.Model.@Nullable CommandSpec command;

    private @Nullable RowSelection keys;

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
        partitionBounds().requireOneReading();
        rowBounds().requireOneReading();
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

    private KeyBoundFlags partitionBounds() {
        return KeyBoundFlags.of("partition", partitionFrom, partitionUntil);
    }

    private KeyBoundFlags rowBounds() {
        return KeyBoundFlags.of("row", rowFrom, rowUntil);
    }

    /** They are worked out once, since they may name the present time. */
    private RowSelection keys() {
        if (keys != null) return keys;
        requireFixedIfResumable();
        RowSelection rows = RowSelection.all();
        if (partition != null) rows = rows.partition(new KeyText(partition).key());
        if (partitionPrefix != null) rows = rows.partitionPrefix(new KeyText(partitionPrefix).key());
        if (rowPrefix != null) rows = rows.rowPrefix(new KeyText(rowPrefix).key());
        rows = partitionBounds().applyTo(rows, RowSelection::partitionFrom, RowSelection::partitionUntil);
        keys = rowBounds().applyTo(rows, RowSelection::rowFrom, RowSelection::rowUntil);
        return keys;
    }

    private void requireFixedIfResumable() {
        if (command != null
                && command.commandLine().getParseResult().hasMatchedOption("--checkpoint")
                && Stream.of(partition, partitionPrefix, partitionFrom, partitionUntil, rowPrefix, rowFrom, rowUntil)
                        .anyMatch(key -> key != null && new KeyText(key).namesNow())) {
            throw new IllegalArgumentException(
                    "{now} would mean other rows when the job resumes; with --checkpoint, give a fixed time");
        }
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
