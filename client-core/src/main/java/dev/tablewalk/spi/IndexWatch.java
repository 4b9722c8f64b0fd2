package dev.tablewalk.spi;

import dev.tablewalk.internal.text.Log;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * For a job that writes rows without their class. It suspends each index that those rows could be missing from, before the first of them is written. It
 * makes no request until a row is about to change. Thread-safe.
 */
public final class IndexWatch {
    private final String table;
    private final Supplier<List<IndexRecord>> reader;
    private final Consumer<Write> writer;
    private final Consumer<String> onSuspended;

    /** The properties that the job has written. The partition key stands for a new row. */
    private final Set<String> touched = ConcurrentHashMap.newKeySet();

    private final String verb;

    /** The keys of the records that the job has been told of. */
    private final Set<String> told = new HashSet<>();

    private @Nullable List<IndexRecord> records;

    public IndexWatch(
            String table, Supplier<List<IndexRecord>> reader, Consumer<Write> writer, Consumer<String> onSuspended) {
        this(table, reader, writer, onSuspended, "is");
    }

    /** For a dry run. It tells, and suspends nothing. */
    public static IndexWatch previewing(
            String table, Supplier<List<IndexRecord>> reader, Consumer<String> onSuspended) {
        return new IndexWatch(table, reader, write -> {}, onSuspended, "would be");
    }

    private IndexWatch(
            String table,
            Supplier<List<IndexRecord>> reader,
            Consumer<Write> writer,
            Consumer<String> onSuspended,
            String verb) {
        this.verb = verb;
        this.table = table;
        this.reader = reader;
        this.writer = writer;
        this.onSuspended = onSuspended;
    }

    /** For those who have nobody to tell. */
    public static void log(String message) {
        Log.LOGGER.log(System.Logger.Level.WARNING, message);
    }

    /** {@code stored} is null if the row is new, or has not been read. */
    public void beforeWriting(@Nullable Entity stored, Entity row) {
        if (stored == null) touch(IndexRecord.ANY_NEW_ROW);
        for (String name : row.names()) {
            if (!touched.contains(name)
                    && (stored == null
                            || !Objects.deepEquals(
                                    stored.find(name).orElse(null),
                                    row.find(name).orElse(null)))) {
                touch(name);
            }
        }
        for (String name : stored == null ? List.<String>of() : stored.names()) {
            if (!row.has(name)) touch(name);
        }
    }

    /** For a write that sets or removes this property. */
    public void touch(String column) {
        if (touched.contains(column)) return;
        synchronized (this) {
            records = suspend(records == null ? reader.get() : records, Set.of(column));
            touched.add(column);
        }
    }

    /** Somebody may have built an index while the job ran. */
    public synchronized void end() {
        if (records != null) records = suspend(reader.get(), touched);
    }

    /** Returns the records that are left. */
    private List<IndexRecord> suspend(List<IndexRecord> known, Set<String> columns) {
        List<IndexRecord> left = new ArrayList<>();
        for (IndexRecord record : known) {
            if (Collections.disjoint(record.columns(), columns)) {
                left.add(record);
                continue;
            }
            boolean suspended = record.is(IndexRecord.State.SUSPENDED);
            if (!suspended) writer.accept(record.suspension());
            if (told.add(record.row().rowKey()) || !suspended) {
                onSuspended.accept(
                        "the index " + Text.quote(record.name()) + " of table " + table + " " + verb
                                + " suspended, since this job cannot keep it. Until you run indexes().build() through the class that declares it, its lookups fail or search, and a unique one lets duplicates in");
            }
        }
        return left;
    }
}
