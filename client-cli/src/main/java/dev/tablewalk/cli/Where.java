package dev.tablewalk.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose rows. */
final class Where {
    @Option(
            names = "--filter",
            paramLabel = "ODATA",
            description =
                    "A condition, like \"Pages gt 100 and Author eq 'Austen'\". Write 5L for an Int64 and 5.0 for a Double.")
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

    Query<Entity> in(Table table) {
        Query<Entity> query = table.query()
                .partitions(range(partitionPrefix, partitionFrom, partitionUntil))
                .rowKeys(range(rowPrefix, rowFrom, rowUntil));
        if (partition != null) query = query.partition(partition);
        return filter == null ? query : query.where(Filter.raw(filter));
    }

    /** An empty prefix or lower bound, as from an unset shell variable, narrows nothing. */
    boolean narrows() {
        return Stream.of(filter, partition, partitionUntil, rowUntil).anyMatch(Objects::nonNull)
                || Stream.of(partitionPrefix, partitionFrom, rowPrefix, rowFrom)
                        .anyMatch(text -> text != null && !text.isEmpty());
    }

    /** For a checkpoint's identity. */
    List<@Nullable String> values() {
        return Arrays.asList(
                filter, partition, partitionPrefix, partitionFrom, partitionUntil, rowPrefix, rowFrom, rowUntil);
    }

    private static KeyRange range(@Nullable String prefix, @Nullable String from, @Nullable String until) {
        KeyRange range = KeyRange.prefix(requireNonNullElse(prefix, ""));
        if (from != null) range = range.intersect(KeyRange.from(from));
        return until == null ? range : range.intersect(KeyRange.until(until));
    }
}
