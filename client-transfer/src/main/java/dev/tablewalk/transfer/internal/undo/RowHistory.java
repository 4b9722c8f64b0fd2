package dev.tablewalk.transfer.internal.undo;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.undolog.UndoLine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an undo log says of one row. It does no I/O. */
final class RowHistory {
    /**
     * One write that may have been applied.
     *
     * @param before null if there was no row
     * @param etag the one that it gave the row, or empty if that is not known
     */
    private record Step(@Nullable Entity before, String after, boolean applied, String etag) {}

    /** Why a row is not as it was before the job, and stays so. */
    enum Obstacle {
        NONE(""),
        EDITED("it was written or deleted after the job; the log has the row as it was, as JSON"),
        REWRITTEN("it was written after the job, though with the same values");

        final String words;

        Obstacle(String words) {
            this.words = words;
        }
    }

    /** The oldest version that can be put back without losing an edit; null for no row. */
    record Verdict(@Nullable Entity version, Obstacle obstacle) {}

    final EntityKey key;

    /** The newest first. */
    private final Deque<Step> steps = new ArrayDeque<>();

    /** Whether an earlier undo found an edit. */
    private boolean wasLeft;

    RowHistory(EntityKey key) {
        this.key = key;
    }

    /** The lines come in the log's order. */
    void add(UndoLine line) {
        switch (line.kind()) {
            case WRITE ->
                steps.push(new Step(
                        line.etag().isEmpty()
                                ? null
                                : EntityJson.read(line.row()).withEtag(line.etag()),
                        line.detail(),
                        false,
                        ""));
            case APPLIED ->
                Optional.ofNullable(steps.poll())
                        .ifPresent(step -> steps.push(new Step(step.before, step.after, true, line.etag())));
            case REFUSED -> steps.poll();
            case UNDONE -> {
                steps.clear();
                wasLeft = false;
            }
            case LEFT -> wasLeft = true;
            case JOB, END, UNDO -> {}
        }
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** The row before the first write, or null. */
    @Nullable
    Entity original() {
        return steps.getLast().before;
    }

    /** Goes back write by write, for as long as the row is what that write left. {@code byValues} takes equal values for that, whoever wrote them. {@code keptTime} is a property that the undo of a later job may have added, or null. */
    Verdict judge(@Nullable Entity present, boolean byValues, @Nullable String keptTime) {
        Entity version = present;
        for (Step step : steps) {
            boolean sameValues = UndoLine.digest(version).equals(step.after)
                    || (byValues
                            && keptTime != null
                            && version != null
                            && UndoLine.digest(
                                            version.toBuilder().remove(keptTime).build())
                                    .equals(step.after));
            // A row that was there at an earlier undo has been deleted by somebody else.
            if (sameValues && wasLeft && present == null && !byValues) return new Verdict(null, Obstacle.REWRITTEN);
            boolean neverApplied = !step.applied && etagOf(version).equals(etagOf(step.before));
            if (neverApplied) continue;
            boolean valuesDecide = byValues || step.etag.isEmpty() || version == null;
            if (valuesDecide ? sameValues : step.etag.equals(etagOf(version))) {
                version = step.before;
            } else if (Objects.equals(version, original())) {
                break;
            } else {
                return new Verdict(version, sameValues ? Obstacle.REWRITTEN : Obstacle.EDITED);
            }
        }
        return new Verdict(version, Obstacle.NONE);
    }

    private static String etagOf(@Nullable Entity row) {
        return row == null ? "" : row.etag().orElse("");
    }
}
