package dev.tablewalk.cli.option;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.transfer.RowSelection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two flags that bound one key. With a time that sorts newest first they are about the time, so "from" still means that time and later ones.
 *
 * @param name as in the flags: partition or row
 */
record KeyBoundFlags(
        String name, @Nullable KeyText from, @Nullable KeyText until) {
    static KeyBoundFlags of(String name, @Nullable String from, @Nullable String until) {
        return new KeyBoundFlags(
                name, from == null ? null : new KeyText(from), until == null ? null : new KeyText(until));
    }

    private boolean isDescending() {
        List<Boolean> kinds = Stream.of(from, until)
                .filter(Objects::nonNull)
                .map(KeyText::isDescending)
                .distinct()
                .toList();
        if (kinds.size() > 1) {
            throw new IllegalArgumentException(
                    "Give reverseTicks in both --" + name + "-from and --" + name + "-until, or in neither");
        }
        return kinds.contains(true);
    }

    /** For a job that deletes or overwrites. Somebody who thinks of the keys' order would mean just the other rows. */
    void requireOneReading() {
        if (isDescending() && (from == null || until == null)) {
            throw new IllegalArgumentException(
                    "With reverseTicks, one bound could mean the older rows or the newer ones; give both --" + name
                            + "-from and --" + name + "-until");
        }
    }

    RowSelection applyTo(
            RowSelection rows,
            BiFunction<RowSelection, String, RowSelection> lower,
            BiFunction<RowSelection, String, RowSelection> upper) {
        String first = from == null ? null : from.key();
        String end = until == null ? null : until.key();
        // Two bounds that come in the keys' own order can only be meant so.
        if (isDescending() && (first == null || end == null || first.compareTo(end) > 0)) {
            String earliest = first;
            first = end == null ? null : after(end);
            end = earliest == null ? null : after(earliest);
        }
        RowSelection bounded = first == null ? rows : lower.apply(rows, first);
        return end == null ? bounded : upper.apply(bounded, end);
    }

    private static String after(String prefix) {
        return KeyRange.prefix(prefix).upper().orElseThrow();
    }
}
