package dev.tablewalk.internal.rewrite;

import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.scan.OpenCheckpoint;
import dev.tablewalk.internal.scan.ScanState;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.internal.write.Receipt;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an update has sent since its scan's position was last saved. A write leaves only once the checkpoint lists it, so a run that
 * resumes can tell the rows that it must leave from those that it must write. docs/stored-formats.md specifies the list. Thread-safe.
 */
final class WriteJournal {
    private static final int VERSION = 1;

    /**
     * A save also lists this many writes that are still waiting, so that one save serves many batches. More would save time, but a
     * listed row that others edit before the job resumes is in doubt even if its write never left.
     */
    private static final int LOOK_AHEAD = 4000;

    /** Each save writes the whole list, so beyond this many rows the scan saves its position, which empties the list. */
    private static final int MOST_ROWS = 40_000;

    /** What an attempt with a few changes takes in the list. */
    private static final int USUAL_ATTEMPT_BYTES = 48;

    private record Attempt(Entry entry, Receipt receipt) {}

    /** One row of this run. */
    static final class Entry {
        private final long row;
        private final String partition;

        /** Its latest attempt; null if none can have been applied. */
        private @Nullable Receipt receipt;

        private volatile @Nullable Receipt saved;

        private Entry(EntityKey key) {
            row = id(key);
            partition = key.partitionKey();
        }
    }

    private final OpenCheckpoint checkpoint;

    /** Held for a whole save. The other state is guarded by this object's monitor, so that writes can end meanwhile. */
    private final ActionLock saving = new ActionLock();

    private ScanState position;
    private final Set<Entry> waiting = new LinkedHashSet<>();
    private final Set<Entry> listed = new LinkedHashSet<>();
    private final Set<Entry> listedAhead = new HashSet<>();
    private long[] done = new long[1024];
    private int doneCount;

    /** For each unread range of the position, the last key in it that this run has read. */
    private final Map<KeyBounds, EntityKey> reached = new HashMap<>();

    // What earlier runs listed. It stays until the scan has passed all the keys that they reached.
    private final Set<Long> doneBefore = new HashSet<>();
    private final Map<Long, List<Receipt>> sentBefore = new HashMap<>();
    private final List<KeyBounds> reachedBefore = new ArrayList<>();

    private volatile @Nullable Throwable failure;
    private boolean closed;

    WriteJournal(OpenCheckpoint checkpoint) {
        this.checkpoint = checkpoint;
        position = checkpoint.start();
        byte[] saved = checkpoint.journal();
        if (saved.length > 0) checkpoint.readable(() -> read(new Envelope.Reader(ByteBuffer.wrap(saved), VERSION)));
    }

    /** A hash stands for the keys, so that the list has the same size however long they are. */
    private static long id(EntityKey key) {
        return Receipt.hash(key.partitionKey() + "/" + key.rowKey());
    }

    synchronized boolean wasDone(EntityKey key) {
        return !doneBefore.isEmpty() && doneBefore.contains(id(key));
    }

    /** The attempts of earlier runs that may have been applied. */
    synchronized List<Receipt> attemptsBefore(EntityKey key) {
        return sentBefore.isEmpty() ? List.of() : sentBefore.getOrDefault(id(key), List.of());
    }

    /** Takes note of a page, before any of its rows is added. */
    synchronized void onPage(List<Entity> page) {
        KeyBounds range = null;
        for (Entity row : page) {
            EntityKey key = row.key();
            if (range == null || !range.contains(key)) range = rangeOf(key);
            reached.merge(range, key, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
    }

    private KeyBounds rangeOf(EntityKey key) {
        return position.unread().stream()
                .map(ScanState.Unread::bounds)
                .filter(range -> range.contains(key))
                .findFirst()
                .orElseGet(() -> new KeyBounds(KeyRange.all(), KeyRange.all()));
    }

    Entry add(EntityKey key, Receipt planned) {
        Entry entry = new Entry(key);
        synchronized (this) {
            entry.receipt = planned;
            waiting.add(entry);
        }
        return entry;
    }

    /** The attempt is about to leave. */
    synchronized void onSending(Entry entry, Receipt attempt) {
        entry.receipt = attempt;
        waiting.remove(entry);
        listedAhead.remove(entry);
        listed.add(entry);
    }

    /** Returns once the checkpoint lists this attempt. */
    @SuppressWarnings("ReferenceEquality") // This very attempt must have been saved.
    void awaitListed(Entry entry, Receipt attempt) {
        if (entry.saved == attempt) return;
        saving.run(() -> {
            if (entry.saved != attempt) save();
        });
    }

    synchronized void onNotApplied(Entry entry) {
        entry.receipt = null;
    }

    /** An entry that was not applied stays listed while it has an attempt in doubt. */
    synchronized void onEnd(Entry entry, boolean applied) {
        boolean neverSent = waiting.remove(entry) || listedAhead.remove(entry);
        if (applied || neverSent || entry.receipt == null) listed.remove(entry);
        if (!applied) return;
        if (doneCount == done.length) done = Arrays.copyOf(done, 2 * doneCount);
        done[doneCount++] = entry.row;
    }

    synchronized boolean isFull() {
        return doneCount + listed.size() > MOST_ROWS;
    }

    /** Saves a new position. Every write of this run so far must have ended. */
    void advance(ScanState next) {
        saving.run(() -> {
            synchronized (this) {
                position = next;
                listed.clear();
                reached.clear();
                doneCount = 0;
                reachedBefore.removeIf(
                        keys -> next.unread().stream().noneMatch(range -> overlap(range.bounds(), keys)));
                if (reachedBefore.isEmpty()) {
                    doneBefore.clear();
                    sentBefore.clear();
                }
            }
            save();
        });
    }

    private static boolean overlap(KeyBounds one, KeyBounds other) {
        return !one.partitions().intersect(other.partitions()).isEmpty()
                && !one.rows().intersect(other.rows()).isEmpty();
    }

    /** After a failure, saves what has become of the listed writes since, so that fewer rows are in doubt. */
    void saveOutcomes() {
        saving.run(() -> {
            boolean anyWrite;
            synchronized (this) {
                anyWrite = !reached.isEmpty();
            }
            if (anyWrite && failure == null) save();
        });
    }

    /** The run has ended. A write that is still in the caller's writer can no longer be listed, so it fails. */
    void close() {
        saving.run(() -> closed = true);
    }

    /** Throws what a save threw. */
    void requireIntact() {
        Throwable thrown = failure;
        if (thrown != null) throw Tasks.rethrow(thrown);
    }

    private void save() {
        requireIntact();
        if (closed) throw new IllegalStateException("The job has ended");
        List<Attempt> attempts = new ArrayList<>();
        ScanState at;
        byte[] list;
        synchronized (this) {
            listAhead();
            for (Entry entry : listed) {
                if (entry.receipt != null) attempts.add(new Attempt(entry, entry.receipt));
            }
            at = position;
            list = write(attempts);
        }
        try {
            checkpoint.requireNotOvertaken();
            checkpoint.save(at, list);
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        }
        for (Attempt attempt : attempts) attempt.entry.saved = attempt.receipt;
    }

    /** The writer lets partitions take turns, so each gets an equal share of the list, and at least one batch. */
    private void listAhead() {
        Map<String, Integer> counts = new HashMap<>();
        for (Entry entry : listedAhead) counts.merge(entry.partition, 1, Integer::sum);
        for (Entry entry : waiting) counts.putIfAbsent(entry.partition, 0);
        int batches = LOOK_AHEAD / ServiceLimits.MAX_BATCH_WRITES / Math.max(1, counts.size());
        int share = Math.max(1, batches) * ServiceLimits.MAX_BATCH_WRITES;
        for (Iterator<Entry> next = waiting.iterator(); next.hasNext() && listedAhead.size() < LOOK_AHEAD; ) {
            Entry entry = next.next();
            if (counts.merge(entry.partition, 1, Integer::sum) > share) continue;
            next.remove();
            listedAhead.add(entry);
            listed.add(entry);
        }
    }

    private byte[] write(List<Attempt> attempts) {
        List<KeyBounds> spans = new ArrayList<>(reachedBefore);
        reached.forEach((range, last) -> spans.add(range.narrow(KeyRange.through(range.along(last)))));
        if (spans.isEmpty()) return new byte[0];
        Envelope.Writer out = new Envelope.Writer(VERSION, 8 * doneCount + USUAL_ATTEMPT_BYTES * attempts.size())
                .putInt(spans.size());
        spans.forEach(span -> ScanState.write(span, out));
        out.putInt(doneBefore.size() + doneCount);
        doneBefore.forEach(out::putLong);
        out.putLongs(done, doneCount);
        out.putInt(attempts.size()
                + sentBefore.values().stream().mapToInt(List::size).sum());
        sentBefore.forEach((row, receipts) -> receipts.forEach(receipt -> write(row, receipt, out)));
        for (Attempt attempt : attempts) write(attempt.entry.row, attempt.receipt, out);
        return out.toBytes();
    }

    private static void write(long row, Receipt attempt, Envelope.Writer out) {
        out.putLong(row)
                .putLong(attempt.condition())
                .putLong(attempt.result())
                .putString(attempt.stamp())
                .putInt(attempt.changes().size());
        for (int change : attempt.changes()) out.putInt(change);
    }

    private boolean read(Envelope.Reader in) {
        for (int i = in.getInt(); i > 0; i--) reachedBefore.add(ScanState.bounds(in));
        for (int i = in.getInt(); i > 0; i--) doneBefore.add(in.getLong());
        for (int i = in.getInt(); i > 0; i--) {
            long row = in.getLong();
            long condition = in.getLong();
            long result = in.getLong();
            String stamp = in.getString();
            List<Integer> changes = new ArrayList<>();
            for (int j = in.getInt(); j > 0; j--) changes.add(in.getInt());
            Receipt attempt = new Receipt(condition, result, stamp, changes, null);
            List<Receipt> attempts = sentBefore.computeIfAbsent(row, unused -> new ArrayList<>(1));
            if (!attempts.contains(attempt)) attempts.add(attempt);
        }
        sentBefore.keySet().removeAll(doneBefore);
        in.finish();
        return true;
    }
}
