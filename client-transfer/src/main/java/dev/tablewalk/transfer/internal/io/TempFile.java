package dev.tablewalk.transfer.internal.io;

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

/** A temporary file that is written and then read once. It goes when it is closed, or when the process ends. */
public final class TempFile implements Closeable {
    private static final int BUFFER_BYTES = 1 << 15;

    /**
     * Bytes move in slices that are smaller than the buffer. A larger array would reach the channel's stream, which
     * keeps the last one that it was given, and so every open file would hold a row.
     */
    private static final int SLICE_BYTES = BUFFER_BYTES / 4;

    private final FileChannel file;
    private @Nullable DataOutputStream out;

    public TempFile() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("tablewalk", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES) {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
                for (int at = 0; at < length; at += SLICE_BYTES) {
                    super.write(bytes, offset + at, Math.min(SLICE_BYTES, length - at));
                }
            }
        });
    }

    public DataOutputStream output() {
        return requireNonNull(out);
    }

    /** Ends the writing, and gives the content from its start. */
    public DataInputStream input() throws IOException {
        output().flush();
        out = null;
        return new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
                return super.read(bytes, offset, Math.min(SLICE_BYTES, length));
            }
        });
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
