package dev.tablewalk;

import dev.tablewalk.internal.split.PiecePlanner;
import java.util.List;
import java.util.OptionalLong;

/** How many rows a query's keys span, as {@link Query#estimate()} guesses it. The service cannot count, so the truth may lie outside the range. Immutable. */
public final class Estimate {
    private final PiecePlanner.Size size;
    private final List<Piece> pieces;

    Estimate(PiecePlanner.Size size, List<Piece> pieces) {
        this.size = size;
        this.pieces = pieces;
    }

    /** The low end of the range. */
    public long least() {
        return size.least();
    }

    /** The high end of the range. It is empty on an unsorted endpoint, where nothing can be guessed. */
    public OptionalLong most() {
        return size.most() == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(size.most());
    }

    /** Whether the probes saw every row, so that this is a count. */
    public boolean isExact() {
        return size.exact();
    }

    /** Up to 32 pieces of about equal size, for {@link Query#within}. The first rows of each make a sample that spans the keys. */
    public List<Piece> pieces() {
        return pieces;
    }

    @Override
    public String toString() {
        return isExact()
                ? least() + " rows"
                : most().isEmpty()
                        ? "at least " + least() + " rows"
                        : "an estimated " + least() + " to " + size.most() + " rows";
    }
}
