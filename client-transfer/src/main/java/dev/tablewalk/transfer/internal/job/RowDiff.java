package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.RowDifference;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.internal.io.SortedRows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one comparison behind verify, sync, restore and an incremental backup. It walks two sorted sides in step.
 *
 * @param ignored properties that are left out
 * @param concerns says whether a key counts at all, given the row on each side or null
 */
record RowDiff(JobContext context, List<String> ignored, BiPredicate<@Nullable Entity, @Nullable Entity> concerns) {
    private record Difference(RowDifference.Kind kind, EntityKey key, Optional<Entity> source, Optional<Entity> target)
            implements RowDifference {
        @Override
        public List<String> properties() {
            if (kind != Kind.CHANGED) return List.of();
            Map<String, Object> one = source.orElseThrow().properties();
            Map<String, Object> two = target.orElseThrow().properties();
            return Stream.concat(one.keySet().stream(), two.keySet().stream())
                    .distinct()
                    .filter(name -> !Objects.deepEquals(one.get(name), two.get(name)))
                    .toList();
        }
    }

    RowDiff(JobContext context, List<String> ignored) {
        this(context, ignored, (source, target) -> true);
    }

    /** Reports each difference in key order, and returns how many rows are equal. */
    long compare(SortedRows sources, SortedRows targets, IOConsumer<RowDifference> onDifference) throws IOException {
        context.listener().onStep(TransferListener.Step.COMPARE);
        long equal = 0;
        long keys = 0;
        Entity source = sources.next();
        Entity target = targets.next();
        EntityKey previous = null;
        while (source != null || target != null) {
            int order = source == null ? 1 : target == null ? -1 : source.key().compareTo(target.key());
            EntityKey key = requireNonNull(order <= 0 ? source : target).key();
            Entity left = order <= 0 ? source : null;
            Entity right = order >= 0 ? target : null;
            if (concerns.test(left, right)) {
                Optional<Entity> one = Optional.ofNullable(left).map(this::compared);
                Optional<Entity> two = Optional.ofNullable(right).map(this::compared);
                if (one.equals(two)) {
                    equal++;
                } else {
                    onDifference.accept(new Difference(kind(order, key.equals(previous)), key, one, two));
                }
            }
            previous = key;
            if (order <= 0) source = sources.next();
            if (order >= 0) target = targets.next();
            context.rowDone(++keys);
            context.throwIfCancelled();
        }
        return equal;
    }

    private Entity compared(Entity row) {
        if (ignored.isEmpty()) return row;
        Entity.Builder rest = row.toBuilder();
        ignored.forEach(rest::remove);
        return rest.build();
    }

    private static RowDifference.Kind kind(int order, boolean repeated) {
        if (order == 0) return RowDifference.Kind.CHANGED;
        if (order < 0) return repeated ? RowDifference.Kind.REPEATED_IN_SOURCE : RowDifference.Kind.ONLY_IN_SOURCE;
        return repeated ? RowDifference.Kind.REPEATED_IN_TARGET : RowDifference.Kind.ONLY_IN_TARGET;
    }

    /** Two tables share the job's requests. */
    static int requestsEach(JobContext context, DiffSide source, DiffSide target) {
        int all = context.throughput().parallelism();
        return source instanceof DiffSide.OfTable && target instanceof DiffSide.OfTable ? (all + 1) / 2 : all;
    }
}
