package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.spi.HeldCheckpoint;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scan's checkpoint for the length of one run. Opening it decides whether the run resumes, starts afresh, or is refused. */
public final class OpenCheckpoint implements PositionLog, AutoCloseable {
    private final CheckpointPlan.@Nullable Store store;
    private final @Nullable HeldCheckpoint held;
    private final SavedScan start;
    private final boolean resumes;

    /** The state that this run last loaded or saved. */
    private Optional<String> known = Optional.empty();

    private Optional<String> loaded = Optional.empty();

    public OpenCheckpoint(QuerySpec query, CheckpointPlan plan, ScanPurpose purpose) {
        store = plan.store();
        held = store == null
                ? null
                : store.hold().apply(query.api().uri(query.selection().table()));
        try {
            SavedScan fresh = new SavedScan(
                    ScanState.atStart(store == null ? 0 : fingerprint(query, purpose), query.bounds()),
                    store == null ? 0 : job(query, purpose),
                    query.api().platform().now(),
                    new byte[0]);
            if (held != null) loaded = held.load();
            known = loaded;
            SavedScan saved = loaded.map(text -> resumable(text, fresh, plan.whenComplete(), purpose))
                    .orElse(null);
            resumes = saved != null && !saved.isComplete();
            start = requireNonNullElse(saved, fresh);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public boolean isExclusive() {
        return held != null && held.isExclusive();
    }

    /** Waits until no other run can have taken over, and throws if one has. */
    public void requireHeld() {
        if (held != null) held.requireHeld();
    }

    /** Null if the run starts afresh. */
    private @Nullable SavedScan resumable(
            String text, SavedScan fresh, CheckpointPlan.WhenComplete whenComplete, ScanPurpose purpose) {
        SavedScan saved = readable(() -> SavedScan.decode(text));
        if (saved.position().fingerprint() != fresh.position().fingerprint()) {
            // A nightly job's filter moves with the date, and last night's must not block it.
            boolean repeats =
                    purpose.harmless() || (saved.isComplete() && whenComplete == CheckpointPlan.WhenComplete.RERUN);
            if (repeats && saved.job() == fresh.job()) return null;
            throw refused("belongs to another scan: the account, table, filter, selection or target differs");
        }
        if (!saved.isComplete()) return new SavedScan(saved.position(), fresh.job(), saved.started(), saved.journal());
        // A count that was skipped would have no answer.
        if (whenComplete == CheckpointPlan.WhenComplete.SKIP && !purpose.equals(ScanPurpose.COUNT)) {
            return new SavedScan(ScanState.atStart(0, List.of()), 0, null, new byte[0]);
        }
        if (purpose.harmless() || whenComplete == CheckpointPlan.WhenComplete.RERUN) return null;
        throw new InvalidCheckpointException("The checkpoint " + name() + " says that this job is complete"
                + (saved.started() == null ? "" : "; it began at " + saved.started())
                + ". Nothing was read. Say skipIfComplete() to do nothing then, or rerun() to do it all again");
    }

    /** Reads a part of the checkpoint. The reader's IllegalArgumentException completes "The checkpoint ...". */
    public <T> T readable(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException e) {
            throw refused(String.valueOf(e.getMessage()));
        }
    }

    private InvalidCheckpointException refused(String why) {
        return new InvalidCheckpointException(
                "The checkpoint " + name() + " " + why + ". It was left as it is; remove it to start afresh");
    }

    private String name() {
        return requireNonNull(store).name().get();
    }

    /** A checkpoint outlives its process, so it is tied to more than a cursor is. This is stored data and never changes. */
    private static long fingerprint(QuerySpec query, ScanPurpose purpose) {
        Selection selection = query.selection();
        String columns = Stream.of(requireNonNullElse(selection.select(), "*").split(","))
                .sorted()
                .collect(Collectors.joining(","));
        return selection.fingerprint(List.of(
                "scan" + purpose.stored(),
                Long.toString(query.fingerprint()),
                query.api().transport().endpoint().account(),
                columns,
                String.valueOf(query.api().sorted())));
    }

    private static long job(QuerySpec query, ScanPurpose purpose) {
        return Selection.of(query.selection().table())
                .fingerprint(List.of(
                        "job" + purpose.stored(),
                        String.valueOf(purpose.harmless()),
                        query.api().transport().endpoint().account()));
    }

    @Override
    public ScanState start() {
        return start.position();
    }

    /** Whether it goes on with a job that an earlier run began. */
    public boolean resumes() {
        return resumes;
    }

    /** What the run that it resumes knew of its writes. */
    public byte[] journal() {
        return start.journal();
    }

    @Override
    public Optional<Instant> runningSince() {
        return resumes ? Optional.ofNullable(start.started()) : Optional.empty();
    }

    @Override
    public boolean isKept() {
        return store != null;
    }

    @Override
    public void save(ScanState position) {
        save(position, new byte[0]);
    }

    /** Calls must come one at a time. */
    public void save(ScanState position, byte[] journal) {
        if (held == null) return;
        String state = new SavedScan(position, start.job(), start.started(), journal).encode();
        held.save(state);
        known = Optional.of(state);
    }

    /** Throws if another run has saved since this one did. This is all that guards a store of the user's own. */
    public void requireNotOvertaken() {
        if (held == null || isExclusive()) return;
        Optional<String> present = held.load();
        if (present.isPresent() && !present.equals(known) && !present.equals(loaded)) {
            throw new IllegalStateException("Another run is using the checkpoint " + name() + ", so this one stopped");
        }
    }

    @Override
    public void close() {
        if (held != null) held.close();
    }
}
