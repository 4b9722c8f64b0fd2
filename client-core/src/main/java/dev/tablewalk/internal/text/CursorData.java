package dev.tablewalk.internal.text;

import org.jspecify.annotations.Nullable;

/**
 * What a cursor says. Either token may be absent or empty; with no partition token, the query starts afresh.
 *
 * @param consumed rows handed out so far, so that a limit spans pages
 * @param skip rows to drop after the tokens, for a server that returned more than it was asked for
 */
public record CursorData(
        long fingerprint,
        long consumed,
        int skip,
        @Nullable String partitionToken,
        @Nullable String rowToken) {
    private static final int VERSION = 1;
    private static final int MAX_SKIP = 10_000_000;

    public static CursorData decode(String text) {
        Envelope.Reader in = new Envelope.Reader(text, VERSION);
        CursorData data = new CursorData(in.getLong(), in.getLong(), in.getInt(), in.getString(), in.getString());
        in.require(data.consumed >= 0 && data.consumed < Long.MAX_VALUE / 2 && data.skip >= 0 && data.skip <= MAX_SKIP);
        in.finish();
        return data;
    }

    public String encode() {
        return new Envelope.Writer(VERSION)
                .putLong(fingerprint)
                .putLong(consumed)
                .putInt(skip)
                .putString(partitionToken)
                .putString(rowToken)
                .finish();
    }
}
