package dev.tablewalk.internal.transport;

import java.io.IOException;
import java.util.List;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** OkHttp never resends a one-shot body, so a write's doubtful attempt cannot be hidden from us. */
final class OneShotBody extends RequestBody {
    private final List<byte[]> pieces;
    private volatile boolean brokeOff;

    OneShotBody(List<byte[]> pieces) {
        this.pieces = pieces;
    }

    /** Whether sending failed before the last byte was handed over. No server applies part of a request. */
    boolean brokeOff() {
        return brokeOff;
    }

    @Override
    public @Nullable MediaType contentType() {
        return null;
    }

    @Override
    public long contentLength() {
        return pieces.stream().mapToLong(piece -> piece.length).sum();
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
        if (pieces.isEmpty()) return;
        brokeOff = true;
        for (byte[] piece : pieces.subList(0, pieces.size() - 1)) sink.write(piece);
        byte[] last = pieces.get(pieces.size() - 1);
        sink.write(last, 0, last.length - 1);
        brokeOff = false;
        sink.write(last, last.length - 1, 1);
    }

    @Override
    public boolean isOneShot() {
        return true;
    }
}
