package dev.tablewalk.transfer.internal.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.TempFile;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in key order in a temporary file: written, and then read once. */
final class SortedRun implements Closeable {
    private final TempFile file;
    private @Nullable DataInputStream in;
    private long left;

    SortedRun() throws IOException {
        file = new TempFile();
    }

    void write(ExternalSort.Row row) throws IOException {
        for (String text : List.of(row.key().partitionKey(), row.key().rowKey(), row.text())) {
            byte[] bytes = text.getBytes(UTF_8);
            file.output().writeInt(bytes.length);
            file.output().write(bytes);
        }
        left++;
    }

    /** The next row's key, or null after the last. Its text stays on disk until it is read, since many runs are open at once. */
    @Nullable
    EntityKey readKey() throws IOException {
        if (left == 0) return null;
        if (in == null) in = file.input();
        left--;
        return new EntityKey(readText(in), readText(in));
    }

    /** The row of the key that was just read. */
    String readText() throws IOException {
        return readText(requireNonNull(in));
    }

    private static String readText(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
