package dev.tablewalk.internal.transport;

import java.io.FilterInputStream;
import java.io.IOException;
import okhttp3.Headers;
import okhttp3.Response;

/** A reply whose body is still to be read. The stream counts its bytes, and ends in an error at the size limit. */
final class ReplyStream extends FilterInputStream {
    /** Not a network failure: the same request would get the same reply. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1L;

        TooLarge(long limit) {
            super("the reply is over " + limit + " bytes");
        }
    }

    final int status;
    final Headers headers;
    /** Set by whoever reads the body, for the listener. */
    int rows;

    private long limit;
    private long count;
    private boolean ended;

    ReplyStream(Response response, long limit) {
        super(response.body().byteStream());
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
        int read = in.read(buffer, offset, length);
        ended = read < 0;
        count += Math.max(read, 0);
        if (count > limit) throw new TooLarge(limit);
        return read;
    }

    /** For bodies that are parsed in one piece, and are small when sound. */
    byte[] readAtMost(int bytes) throws IOException {
        limit = Math.min(limit, bytes);
        return readAllBytes();
    }

    long bytesRead() {
        return count;
    }

    /** If a parser failed after seeing the end, the body was cut short rather than wrong. */
    boolean sawEnd() {
        return ended;
    }
}
