package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Strings in a temporary file: written, and then read once in the same order. The file goes when the process does. */
final class Spool implements Closeable {
    private final FileChannel file;
    private @Nullable DataOutputStream out;
    private @Nullable DataInputStream in;
    private long left;

    Spool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("tablewalk", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 15));
    }

    void write(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        requireNonNull(out).writeInt(bytes.length);
        out.write(bytes);
        left++;
    }

    /** The next string, or null after the last. */
    @Nullable
    String read() throws IOException {
        if (in == null) {
            requireNonNull(out).flush();
            out = null;
            in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), 1 << 15));
        }
        if (left == 0) return null;
        left--;
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
