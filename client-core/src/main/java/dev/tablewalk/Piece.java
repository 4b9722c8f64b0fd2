package dev.tablewalk;

import dev.tablewalk.internal.scan.ScanState;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A share of a query's rows, from {@link Query#split}, to hand to another thread, process or machine. Immutable. It
 * holds key bounds and no secret.
 */
public final class Piece implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String PREFIX = "tablewalk-piece:";
    private static final int MAX_LENGTH = 1024 * 1024;

    private final String text;

    private Piece(String text) {
        this.text = text;
    }

    static Piece of(long fingerprint, List<KeyBounds> ranges) {
        return new Piece(ScanState.atStart(fingerprint, ranges).encode(PREFIX));
    }

    /**
     * Reads what {@link #encode()} wrote.
     *
     * @throws IllegalArgumentException if it is damaged
     */
    public static Piece parse(String text) {
        Piece piece = new Piece(text);
        piece.state();
        return piece;
    }

    /** The piece as one line of ASCII, for a job queue. */
    public String encode() {
        return text;
    }

    List<KeyBounds> ranges(long fingerprint) {
        ScanState state = state();
        if (state.fingerprint() != fingerprint) {
            throw new IllegalArgumentException("The piece belongs to another query: its table or its filter differs");
        }
        return state.unread().stream().map(ScanState.Unread::bounds).toList();
    }

    private ScanState state() {
        try {
            if (text.length() > MAX_LENGTH) throw Envelope.damaged();
            return ScanState.decode(text, PREFIX);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The piece " + e.getMessage(), e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Piece that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
