package dev.tablewalk.transfer.internal.diff;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one comparison behind verify, sync, restore and an incremental backup. It walks two sorted sides in step.
 *
 * @param ignored properties that are left out
 * @param added whether they are the job's own additions: they count where the source has them, and the rows of a difference are whole
 * @param concerns says whether a key counts at all, given the row on each side or null
 */
public record RowDiff(
        JobContext context,
        List<String> ignored,
        boolean added,
        BiPredicate<@Nullable Entity, @Nullable Entity> concerns) {

    public RowDiff(JobContext context, List<String> ignored) {
        this(context, ignored, false, (source, target) -> true);
    }

    /** Reports each difference in key order, and returns how many rows are equal. */
    public long compare(SortedRows sources, SortedRows targets, IOConsumer<Difference> onDifference)
            throws IOException {
        context.events().onStep(JobEvents.Step.COMPARE);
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
                boolean whole = added && (left == null || ignored.stream().anyMatch(left::has));
                Optional<Entity> one = Optional.ofNullable(left).map(row -> whole ? row : compared(row));
                Optional<Entity> two = Optional.ofNullable(right).map(row -> whole ? row : compared(row));
                if (one.equals(two)) {
                    equal++;
                } else {
                    onDifference.accept(new Difference(
                            kind(order, key.equals(previous)), key, one, added ? Optional.ofNullable(right) : two));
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

    private static Difference.Kind kind(int order, boolean repeated) {
        if (order == 0) return Difference.Kind.CHANGED;
        if (order < 0) return repeated ? Difference.Kind.REPEATED_IN_SOURCE : Difference.Kind.ONLY_IN_SOURCE;
        return repeated ? Difference.Kind.REPEATED_IN_TARGET : Difference.Kind.ONLY_IN_TARGET;
    }
}
