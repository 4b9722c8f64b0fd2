package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.model.InvalidCheckpointException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how a scan keeps its place. Immutable.
 *
 * @param store null if the scan keeps none
 * @param beforeSave makes the consumer's work durable
 * @param purpose what is done with the rows, where we know it, so that one job's checkpoint cannot pass for another's
 */
public record CheckpointPlan(@Nullable Store store, Duration interval, Runnable beforeSave, String purpose) {
    static final CheckpointPlan NONE = new CheckpointPlan(null, Duration.ofSeconds(10), () -> {}, "");

    /** Where the state is kept. The name is for messages. */
    public record Store(Supplier<String> name, Supplier<Optional<String>> load, Consumer<String> save) {}

    public CheckpointPlan withStore(Store changed) {
        return new CheckpointPlan(changed, interval, beforeSave, purpose);
    }

    public CheckpointPlan withInterval(Duration changed) {
        return new CheckpointPlan(store, changed, beforeSave, purpose);
    }

    /** Adds a step after those that there are. */
    public CheckpointPlan withStep(Runnable step) {
        Runnable both = () -> {
            beforeSave.run();
            step.run();
        };
        return new CheckpointPlan(store, interval, both, purpose);
    }

    public CheckpointPlan withPurpose(String changed) {
        return new CheckpointPlan(store, interval, beforeSave, changed);
    }

    /** The saved state of this query's scan, or else its start. */
    ScanState load(QuerySpec query) {
        if (store == null) return ScanState.atStart(0, query.bounds());
        long fingerprint = fingerprint(query);
        Optional<String> saved = store.load.get();
        if (saved.isEmpty()) return ScanState.atStart(fingerprint, query.bounds());
        try {
            ScanState state = ScanState.decode(saved.get());
            if (state.fingerprint() == fingerprint) return state;
            throw new IllegalArgumentException(
                    "belongs to another scan: the account, table, filter, selection or target differs");
        } catch (IllegalArgumentException e) {
            throw new InvalidCheckpointException("The checkpoint " + store.name.get() + " " + e.getMessage()
                    + ". It was left as it is; remove it to start afresh");
        }
    }

    /** A checkpoint outlives its process, so it is tied to more than a cursor is. This is stored data and never changes. */
    private long fingerprint(QuerySpec query) {
        Selection selection = query.selection();
        String columns = Stream.of(requireNonNullElse(selection.select(), "*").split(","))
                .sorted()
                .collect(Collectors.joining(","));
        return selection.fingerprint(List.of(
                "scan" + purpose,
                Long.toString(query.fingerprint()),
                query.api().transport().endpoint().account(),
                columns,
                String.valueOf(query.api().sorted())));
    }
}
