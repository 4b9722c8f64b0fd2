package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.keys.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a checkpoint says: the rows delivered so far, and the ranges still to read. With none left, the scan is complete. */
public record ScanState(long fingerprint, long rows, List<Unread> unread) {
    private static final int VERSION = 1;
    private static final String PREFIX = "tablewalk-checkpoint:";

    /** A range, and a token within it where resuming from a key is not possible. */
    public record Unread(KeyBounds bounds, @Nullable ContinuationToken token) {}

    /** With nothing of these ranges read yet. */
    public static ScanState atStart(long fingerprint, List<KeyBounds> ranges) {
        return new ScanState(
                fingerprint,
                0,
                ranges.stream().map(bounds -> new Unread(bounds, null)).toList());
    }

    public String encode() {
        return encode(PREFIX);
    }

    /** A piece has the same form, under its own prefix. */
    public String encode(String prefix) {
        Envelope.Writer out =
                new Envelope.Writer(VERSION).putLong(fingerprint).putLong(rows).putInt(unread.size());
        for (Unread piece : unread) {
            write(piece.bounds.partitions(), out);
            write(piece.bounds.rows(), out);
            out.putString(piece.token == null ? null : piece.token.first())
                    .putString(piece.token == null ? null : piece.token.row());
        }
        return prefix + out.finish();
    }

    private static void write(KeyRange range, Envelope.Writer out) {
        out.putString(range.lower().orElse(null))
                .putString(range.upper().orElse(null))
                .putInt((range.includesLower() ? 1 : 0) | (range.includesUpper() ? 2 : 0));
    }

    /** Throws an IllegalArgumentException that completes "The checkpoint ...". */
    public static ScanState decode(String text) {
        return decode(text, PREFIX);
    }

    public static ScanState decode(String text, String prefix) {
        if (!text.startsWith(prefix)) throw new IllegalArgumentException("is damaged, or is something else");
        Envelope.Reader in = new Envelope.Reader(text.substring(prefix.length()), VERSION);
        long fingerprint = in.getLong();
        long rows = in.getLong();
        int count = in.getInt();
        in.require(rows >= 0 && count >= 0);
        List<Unread> unread = new ArrayList<>();
        while (unread.size() < count) {
            KeyBounds bounds = new KeyBounds(range(in), range(in));
            String first = in.getString();
            String row = in.getString();
            unread.add(new Unread(bounds, first == null ? null : new ContinuationToken(first, row)));
        }
        in.finish();
        return new ScanState(fingerprint, rows, unread);
    }

    private static KeyRange range(Envelope.Reader in) {
        String lower = in.getString();
        String upper = in.getString();
        int included = in.getInt();
        KeyRange range =
                lower == null ? KeyRange.all() : (included & 1) != 0 ? KeyRange.from(lower) : KeyRange.after(lower);
        return upper == null
                ? range
                : range.intersect((included & 2) != 0 ? KeyRange.through(upper) : KeyRange.until(upper));
    }
}
