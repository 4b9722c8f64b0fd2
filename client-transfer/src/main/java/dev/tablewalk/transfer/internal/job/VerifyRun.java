package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.RowDifference;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a verify. Read the target and then the source, each into an external sort, and then compare them. */
public final class VerifyRun implements Closeable {
    private static final long BUFFERED_CHARS = 12_000_000;

    public record Counts(long equal, long different) {}

    private record Difference(
            RowDifference.Kind kind,
            EntityKey key,
            Optional<Entity> source,
            Optional<Entity> target,
            List<String> properties)
            implements RowDifference {}

    private final JobContext context;
    private final RowBounds rows;
    private final List<String> ignored;
    private final ExternalSort sourceRows = new ExternalSort(BUFFERED_CHARS);
    private final ExternalSort targetRows = new ExternalSort(BUFFERED_CHARS);

    public VerifyRun(JobContext context, RowBounds rows, List<String> ignored) {
        this.context = context;
        this.rows = rows;
        this.ignored = ignored;
    }

    public void readTarget(Table table) {
        context.startScan(rows.query(table).map(this::comparable)).forEach(targetRows::add);
    }

    public void readTarget(InputFile file) throws IOException {
        try (TextFile text = file.open()) {
            RowReader reader = file.reader(text, context);
            context.listener().onStep(TransferListener.Step.READ_FILE);
            long count = 0;
            for (ParsedRow row = reader.next(); row != null; row = reader.next()) {
                if (row instanceof ParsedRow.Bad bad) {
                    throw new JobProblem(
                            bad.problem().reason(),
                            file.path() + ", line " + bad.line() + ": "
                                    + bad.problem().getMessage());
                }
                targetRows.add(comparable(((ParsedRow.Good) row).entity()));
                context.rowDone(++count, text::fractionRead);
                context.throwIfCancelled();
            }
            context.lastRowDone(count);
        }
    }

    public void readSource(Table table) throws IOException {
        // Only one side's buffer is in memory at a time.
        targetRows.spill();
        context.startScan(rows.query(table).map(this::comparable)).forEach(sourceRows::add);
    }

    private ExternalSort.Row comparable(Entity entity) {
        Entity.Builder builder = entity.toBuilder().timestamp(null);
        ignored.forEach(builder::remove);
        return new ExternalSort.Row(entity.key(), EntityJson.write(builder.build()));
    }

    public Counts compare(Consumer<RowDifference> onDifference) throws IOException {
        context.listener().onStep(TransferListener.Step.COMPARE);
        long equal = 0;
        long different = 0;
        ExternalSort.Row source = sourceRows.next();
        ExternalSort.Row target = targetRows.next();
        EntityKey previous = null;
        while (source != null || target != null) {
            int order = source == null ? 1 : target == null ? -1 : source.key().compareTo(target.key());
            EntityKey key = requireNonNull(order <= 0 ? source : target).key();
            RowDifference difference =
                    difference(key, order <= 0 ? source : null, order >= 0 ? target : null, key.equals(previous));
            if (difference == null) {
                equal++;
            } else {
                different++;
                onDifference.accept(difference);
            }
            previous = key;
            if (order <= 0) source = sourceRows.next();
            if (order >= 0) target = targetRows.next();
            context.throwIfCancelled();
        }
        return new Counts(equal, different);
    }

    private static @Nullable RowDifference difference(
            EntityKey key,
            ExternalSort.@Nullable Row sourceRow,
            ExternalSort.@Nullable Row targetRow,
            boolean repeated) {
        if (sourceRow != null && sourceRow.equals(targetRow)) return null;
        Optional<Entity> source = Optional.ofNullable(sourceRow).map(row -> EntityJson.read(row.json()));
        Optional<Entity> target = Optional.ofNullable(targetRow).map(row -> EntityJson.read(row.json()));
        if (target.isEmpty()) return new Difference(RowDifference.Kind.ONLY_IN_SOURCE, key, source, target, List.of());
        if (source.isEmpty()) {
            return new Difference(
                    repeated ? RowDifference.Kind.REPEATED_IN_TARGET : RowDifference.Kind.ONLY_IN_TARGET,
                    key,
                    source,
                    target,
                    List.of());
        }
        // The texts also differ if the same properties come in another order.
        Map<String, Object> one = source.get().properties();
        Map<String, Object> two = target.get().properties();
        List<String> changed = Stream.concat(one.keySet().stream(), two.keySet().stream())
                .distinct()
                .filter(name -> !Objects.deepEquals(one.get(name), two.get(name)))
                .toList();
        return changed.isEmpty() ? null : new Difference(RowDifference.Kind.CHANGED, key, source, target, changed);
    }

    @Override
    public void close() throws IOException {
        try (targetRows) {
            sourceRows.close();
        }
    }
}
