package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.io.PartialFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Writes one backup. Rows and deletions must each come in key order. Closed without {@link #commit}, it leaves nothing. */
public final class BackupWriter implements Closeable {
    private final BackupFolder folder;
    private final Path unfinished;
    private final Output rows;
    private final Output deleted;

    private static final class Output {
        final Path path;
        final PartialFile file;
        long rows;

        Output(Path path) throws IOException {
            this.path = path;
            file = new PartialFile(path, true, 0);
        }

        void write(Entity row) {
            file.write((EntityJson.write(row) + "\n").getBytes(UTF_8));
            rows++;
        }

        Manifest.DataFile finish() throws IOException {
            long bytes = file.sync();
            file.close();
            try (InputStream in = Files.newInputStream(path)) {
                return new Manifest.DataFile(rows, bytes, DigestUtils.sha256Hex(in));
            }
        }
    }

    public BackupWriter(BackupFolder folder) throws IOException {
        this.folder = folder;
        unfinished = folder.begin();
        rows = new Output(unfinished.resolve(Manifest.ROWS_FILE));
        deleted = new Output(unfinished.resolve(Manifest.DELETED_FILE));
    }

    /** Whether a later run has taken its folder away. */
    public boolean isOvertaken() {
        return !Files.exists(unfinished);
    }

    public void put(Entity row) {
        rows.write(row);
    }

    public void delete(Entity row) {
        deleted.write(row.toBuilder().clear().timestamp(null).build());
    }

    /** {@code parent} is null for a full backup. */
    public BackupFolder.Link commit(String table, String source, long number, @Nullable Manifest parent, long tableRows)
            throws IOException {
        Manifest manifest = new Manifest(
                table,
                source,
                number,
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                parent == null ? Manifest.NO_PARENT : parent.checksum(),
                tableRows,
                rows.finish(),
                deleted.finish());
        try (PartialFile out = new PartialFile(unfinished.resolve(Manifest.FILE), false, 0)) {
            out.write(manifest.encode().getBytes(UTF_8));
            out.sync();
        }
        return new BackupFolder.Link(folder.commit(unfinished, manifest), manifest);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(rows.file, deleted.file);
        folder.remove(unfinished);
        folder.tidy();
    }
}
