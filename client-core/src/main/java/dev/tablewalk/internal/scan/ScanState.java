package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.keys.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scan's position: the rows delivered so far, and the ranges still to read. With none left, the scan is complete. */
public record ScanState(long fingerprint, long rows, List<Unread> unread) {
    private static final int PIECE_VERSION = 1;

    /** A range, and a token within it where resuming from a key is not possible. */
    public record Unread(KeyBounds bounds, @Nullable ContinuationToken token) {}

    /** With nothing of these ranges read yet. */
    public static ScanState atStart(long fingerprint, List<KeyBounds> ranges) {
        return new ScanState(
                fingerprint,
                0,
                ranges.stream().map(bounds -> new Unread(bounds, null)).toList());
    }

    /** As a piece, which is a position alone. */
    public String encode(String prefix) {
        Envelope.Writer out = new Envelope.Writer(PIECE_VERSION);
        write(out);
        return prefix + out.finish();
    }

    void write(Envelope.Writer out) {
        out.putLong(fingerprint).putLong(rows).putInt(unread.size());
        for (Unread piece : unread) {
            write(piece.bounds, out);
            out.putString(piece.token == null ? null : piece.token.first())
                    .putString(piece.token == null ? null : piece.token.row());
        }
    }

    public static void write(KeyBounds bounds, Envelope.Writer out) {
        write(bounds.partitions(), out);
        write(bounds.rows(), out);
    }

    private static void write(KeyRange range, Envelope.Writer out) {
        out.putString(range.lower().orElse(null))
                .putString(range.upper().orElse(null))
                .putInt((range.includesLower() ? 1 : 0) | (range.includesUpper() ? 2 : 0));
    }

    /** Throws an IllegalArgumentException that completes "The piece ...". */
    public static ScanState decode(String text, String prefix) {
        Envelope.Reader in = open(text, prefix, PIECE_VERSION);
        ScanState state = read(in);
        in.finish();
        return state;
    }

    static Envelope.Reader open(String text, String prefix, int newestVersion) {
        if (!text.startsWith(prefix)) throw new IllegalArgumentException("is damaged, or is something else");
        return new Envelope.Reader(text.substring(prefix.length()), newestVersion);
    }

    public static KeyBounds bounds(Envelope.Reader in) {
        return new KeyBounds(range(in), range(in));
    }

    static ScanState read(Envelope.Reader in) {
        long fingerprint = in.getLong();
        long rows = in.getLong();
        int count = in.getInt();
        in.require(rows >= 0 && count >= 0);
        List<Unread> unread = new ArrayList<>();
        while (unread.size() < count) {
            KeyBounds bounds = bounds(in);
            String first = in.getString();
            String row = in.getString();
            unread.add(new Unread(bounds, first == null ? null : new ContinuationToken(first, row)));
        }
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
