package dev.tablewalk.transfer.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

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
        for (String text : List.of(row.key().partitionKey(), row.key().rowKey(), row.json())) {
            byte[] bytes = text.getBytes(UTF_8);
            file.output().writeInt(bytes.length);
            file.output().write(bytes);
        }
        left++;
    }

    /** The next row, or null after the last. */
    ExternalSort.@Nullable Row read() throws IOException {
        if (left == 0) return null;
        if (in == null) in = file.input();
        left--;
        return new ExternalSort.Row(new EntityKey(readText(in), readText(in)), readText(in));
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
