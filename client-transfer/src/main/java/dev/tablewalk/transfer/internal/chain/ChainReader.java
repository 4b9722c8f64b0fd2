package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.SortedRows;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows that a table had at a backup: the merge of its chain's files, in which the newest word on each key holds. */
public final class ChainReader implements SortedRows {
    /** One data file, at its next row. */
    private static final class Input {
        final BackupEntry entry;
        final boolean deletes;
        final BufferedReader lines;
        Entity row = Entity.builder("", "").build();

        @Nullable
        EntityKey key;

        Input(BackupEntry entry, boolean deletes, BufferedReader lines) {
            this.entry = entry;
            this.deletes = deletes;
            this.lines = lines;
        }
    }

    private final List<Closeable> files = new ArrayList<>();
    private final PriorityQueue<Input> inputs =
            new PriorityQueue<>(Comparator.<Input, EntityKey>comparing(input -> requireNonNull(input.key))
                    .thenComparingLong(input -> -input.entry.number()));
    private final BackupFolder.Link last;
    private long rows;

    /** Checks every file against its checksum before it returns. The files stay open, so a later removal cannot harm the reading. */
    public ChainReader(List<BackupFolder.Link> chain) throws IOException {
        last = chain.get(chain.size() - 1);
        try {
            for (BackupFolder.Link link : chain) {
                open(link.entry(), Manifest.ROWS_FILE, link.manifest().rows());
                open(link.entry(), Manifest.DELETED_FILE, link.manifest().deleted());
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void open(BackupEntry entry, String name, Manifest.DataFile expected) throws IOException {
        FileInputStream file = new FileInputStream(entry.path().resolve(name).toFile());
        files.add(file);
        if (!DigestUtils.sha256Hex(file).equals(expected.sha256())) {
            throw entry.damaged(name + " is damaged, as its checksum shows");
        }
        file.getChannel().position(0);
        BufferedReader lines = new BufferedReader(new InputStreamReader(new GZIPInputStream(file, 1 << 15), UTF_8));
        files.add(lines);
        advance(new Input(entry, name.equals(Manifest.DELETED_FILE), lines));
    }

    private void advance(Input input) throws IOException {
        String line = input.lines.readLine();
        if (line == null) return;
        try {
            input.row = EntityJson.read(line);
        } catch (IllegalArgumentException | EntityDataException e) {
            throw input.entry.damaged("a row cannot be read: " + e.getMessage());
        }
        EntityKey key = input.row.key();
        if (input.key != null && key.compareTo(input.key) <= 0) {
            throw input.entry.damaged("row " + key + " is out of order");
        }
        input.key = key;
        inputs.add(input);
    }

    @Override
    public @Nullable Entity next() throws IOException {
        for (Input newest = inputs.poll(); newest != null; newest = inputs.poll()) {
            Entity row = newest.row;
            while (!inputs.isEmpty() && Objects.equals(inputs.element().key, newest.key)) advance(inputs.remove());
            advance(newest);
            if (!newest.deletes) {
                rows++;
                return row;
            }
        }
        if (rows != last.manifest().tableRows()) {
            throw last.entry()
                    .damaged("it gives " + rows + " rows, but should give "
                            + last.manifest().tableRows());
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(files.toArray(Closeable[]::new));
    }
}
