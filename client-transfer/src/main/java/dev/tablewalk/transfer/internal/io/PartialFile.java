package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.spi.FileGuard;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file being written under a name that nobody takes for the finished one. It can be cut back to any {@link #sync()}. Its writer holds a {@link FileGuard}. */
public final class PartialFile implements Closeable {
    private final Path path;
    private final boolean gzip;
    private final RandomAccessFile file;
    private final OutputStream raw;
    private @Nullable OutputStream out;

    public PartialFile(Path path, boolean gzip, long keptBytes) throws IOException {
        this.path = path;
        this.gzip = gzip;
        file = new RandomAccessFile(path.toFile(), "rw");

        file.setLength(keptBytes);
        file.seek(keptBytes);
        raw = new FileOutputStream(file.getFD()) {
            @Override
            public void close() {}
        };
    }

    public void write(byte[] bytes) {
        try {
            if (out == null) out = new BufferedOutputStream(gzip ? new FastGzip(raw) : raw, 1 << 16);
            out.write(bytes);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Makes all that was written durable, and returns the length. A gzip member ends here; readers join them. */
    public long sync() {
        try {
            if (out == null && file.length() == 0) write(new byte[0]);
            if (out != null) out.close();
            out = null;
            file.getFD().sync();
            return file.length();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private UncheckedIOException failed(IOException e) {
        return new UncheckedIOException("Cannot write " + path + ": " + e.getMessage(), e);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** The default level would make compression, not the network, the bottleneck. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 1 << 16);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
