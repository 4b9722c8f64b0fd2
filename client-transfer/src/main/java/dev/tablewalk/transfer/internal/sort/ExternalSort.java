package dev.tablewalk.transfer.internal.sort;

import dev.tablewalk.model.EntityKey;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Any number of rows, put into key order in bounded memory, with temporary files. Add them all, then read them. */
public final class ExternalSort implements Closeable {
    private static final int FAN_IN = 64;

    /** A key, and the text that goes with it. */
    public record Row(EntityKey key, String text) {}

    private record Head(EntityKey key, SortedRun rest) {}

    private final long maxBufferedChars;
    private final List<Row> buffer = new ArrayList<>();
    /** A run's level is how often its rows were merged; equal levels merge, so few files are ever open. */
    private final List<List<SortedRun>> levels = new ArrayList<>();

    private long bufferedChars;
    private @Nullable PriorityQueue<Head> heads;

    public ExternalSort(long maxBufferedChars) {
        this.maxBufferedChars = maxBufferedChars;
    }

    public void add(Row row) {
        buffer.add(row);
        bufferedChars += row.text.length() + 200;
        try {
            if (bufferedChars > maxBufferedChars) spill();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot sort in " + System.getProperty("java.io.tmpdir") + ": " + e.getMessage(), e);
        }
    }

    public void spill() throws IOException {
        buffer.sort(Comparator.comparing(Row::key));
        SortedRun run = new SortedRun();
        for (Row row : buffer) run.write(row);
        buffer.clear();
        bufferedChars = 0;
        for (int level = 0; ; level++) {
            if (level == levels.size()) levels.add(new ArrayList<>());
            List<SortedRun> runs = levels.get(level);
            runs.add(run);
            if (runs.size() < FAN_IN) return;
            run = new SortedRun();
            PriorityQueue<Head> merging = open(runs);
            for (Row row = take(merging); row != null; row = take(merging)) run.write(row);
            runs.clear();
        }
    }

    /** The next row in key order, or null after the last. */
    @Nullable
    public Row next() throws IOException {
        if (heads == null) {
            spill();
            heads = open(levels.stream().flatMap(List::stream).toList());
        }
        return take(heads);
    }

    private static PriorityQueue<Head> open(List<SortedRun> runs) throws IOException {
        PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::key));
        for (SortedRun run : runs) advance(run, heads);
        return heads;
    }

    private static void advance(SortedRun run, PriorityQueue<Head> heads) throws IOException {
        EntityKey key = run.readKey();
        if (key == null) {
            run.close();
        } else {
            heads.add(new Head(key, run));
        }
    }

    private static @Nullable Row take(PriorityQueue<Head> heads) throws IOException {
        Head head = heads.poll();
        if (head == null) return null;
        Row row = new Row(head.key, head.rest.readText());
        advance(head.rest, heads);
        return row;
    }

    @Override
    public void close() throws IOException {
        for (List<SortedRun> runs : levels) {
            for (SortedRun run : runs) run.close();
        }
    }
}
