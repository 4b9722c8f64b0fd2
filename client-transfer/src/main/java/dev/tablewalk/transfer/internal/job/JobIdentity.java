package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that must be the same for a run to go on from a checkpoint, as a hash. The text under the hash is a stored format: the
 * order of the parts and each word here must never change, whatever the settings are called in Java. A later setting may be
 * added at the end, and only when it is used.
 */
public final class JobIdentity {
    private JobIdentity() {}

    public static String ofTable(Table table) {
        return hash(Stream.of(), place(table));
    }

    public static @Nullable String shape(RowShape shape) {
        return shape.changesAnything() ? shape.storedForm() : null;
    }

    public static @Nullable String ages(RowBounds rows) {
        return rows.ages().isEmpty()
                ? null
                : "ages " + rows.ages().get(Filter.Operator.LT) + " "
                        + rows.ages().get(Filter.Operator.GE);
    }

    /** Without the port, which an emulator may change when it restarts. */
    public static String place(Table table) {
        return table.uri().getHost() + table.uri().getPath();
    }

    public static String rows(RowBounds rows) {
        Map<RowBounds.Bound, String> keys = rows.keys();
        return list(
                spell(rows.conditions(), RowBounds.Conditions::text),
                keys.get(RowBounds.Bound.PARTITION),
                keys.get(RowBounds.Bound.PARTITION_PREFIX),
                keys.get(RowBounds.Bound.PARTITION_FROM),
                keys.get(RowBounds.Bound.PARTITION_UNTIL),
                keys.get(RowBounds.Bound.ROW_PREFIX),
                keys.get(RowBounds.Bound.ROW_FROM),
                keys.get(RowBounds.Bound.ROW_UNTIL));
    }

    public static <T> @Nullable String spell(@Nullable T setting, Function<T, String> spelling) {
        return setting == null ? null : spelling.apply(setting);
    }

    /** A part that was not given is spelled "null". */
    public static String list(@Nullable String... parts) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (String part : parts) text.add(requireNonNullElse(part, "null"));
        return text.toString();
    }

    /** Of the later settings, those that are null are left out. */
    public static String hash(Stream<@Nullable String> later, @Nullable String... parts) {
        return DigestUtils.sha256Hex(
                        list(parts) + later.filter(Objects::nonNull).collect(Collectors.joining("\n")))
                .substring(0, 16);
    }
}
