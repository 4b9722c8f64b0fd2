package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import java.io.FilterInputStream;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import okhttp3.Headers;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** A reply whose body is still to be read. The stream counts its bytes, and ends in an error at the size limit. */
final class ReplyStream extends FilterInputStream {
    /** Not a network failure: the same request would get the same reply. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge(long limit) {
            super("the reply is over " + limit + " bytes");
        }
    }

    /** The reply is sound so far, but too much for its reader's memory. */
    static final class Overweight extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** How much is received before each turn at parsing. */
    private static final int TURN_BYTES = 128 * 1024;

    private static final int ROW_OVERHEAD = 200;
    private static final int PROPERTY_OVERHEAD = 48;

    final int status;
    final Headers headers;
    /** What a query asked for, once the pace has had its say. */
    int rowsAsked;

    /** Set by whoever reads the body, for the listener and for {@link #weight()}. */
    int rows;

    private final BufferedSource source;
    private @Nullable Semaphore turns;
    private boolean hasTurn;
    private long limit;
    private long maxWeight = Long.MAX_VALUE;
    private long count;
    private long properties;
    private boolean ended;

    ReplyStream(Response response, long limit) {
        super(response.body().byteStream());
        source = response.body().source();
        this.status = response.code();
        this.headers = response.headers();
        this.limit = limit;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (turns != null && (!hasTurn || source.getBuffer().size() == 0)) awaitTurn(turns);
        int read = in.read(buffer, offset, length);
        ended = read < 0;
        count += Math.max(read, 0);
        if (count > limit) throw new TooLarge(limit);
        if (weight() > maxWeight) throw new Overweight();
        return read;
    }

    /** From now on, the reader holds one of these permits while it has bytes to work on. It must call {@link #endTurn}. */
    void takeTurns(@Nullable Semaphore permits) {
        turns = permits;
    }

    /** No permit is held while waiting for the network, so nobody waits long for one. */
    private void awaitTurn(Semaphore permits) throws IOException {
        endTurn();
        if (!source.request(TURN_BYTES) && source.getBuffer().size() == 0) return;
        permits.acquireUninterruptibly();
        hasTurn = true;
    }

    void endTurn() {
        if (hasTurn) requireNonNull(turns).release();
        hasTurn = false;
    }

    /** Lowers the limit for a reply that cannot be large when it is sound. */
    ReplyStream limitedTo(long bytes) {
        limit = Math.min(limit, bytes);
        return this;
    }

    /** Ends the reading with {@link Overweight} once the rows would take more memory than this. */
    void allowWeight(long bytes) {
        maxWeight = bytes;
    }

    void countRow(Entity row) {
        rows++;
        properties += row.names().size();
    }

    /**
     * About what the rows read so far take in memory: their text, and the objects around each. The heap may need twice this,
     * so rows of many small properties, whose objects outweigh their text, count for more.
     */
    long weight() {
        return Math.max(count + (long) ROW_OVERHEAD * rows, (count + PROPERTY_OVERHEAD * properties) / 2);
    }

    /** For bodies that are parsed in one piece, and are small when sound. */
    byte[] readAtMost(int bytes) throws IOException {
        return limitedTo(bytes).readAllBytes();
    }

    long bytesRead() {
        return count;
    }

    /** If a parser failed after seeing the end, the body was cut short rather than wrong. */
    boolean sawEnd() {
        return ended;
    }
}
