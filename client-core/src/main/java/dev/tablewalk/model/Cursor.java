package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.CursorData;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A place in one query's results, to be handed to a browser or another process. Immutable. It holds no secret, but its
 * holder can read the keys of the next row from it. A forged one can move within the query and never beyond its filter;
 * it can reset the count toward {@code limit}, so a limit is no security boundary.
 *
 * <pre>{@code
 * Optional<String> link = query.page(25).next().map(Cursor::encode);
 * Page<Entity> second = query.after(Cursor.parse(link.orElseThrow())).page(25);
 * }</pre>
 */
public final class Cursor implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MAX_LENGTH = 16 * 1024;

    private final String text;

    private Cursor(String text) {
        this.text = text;
    }

    /**
     * Reads what {@link #encode()} wrote.
     *
     * @throws InvalidCursorException if it is damaged, or from a later version of this library
     */
    public static Cursor parse(String text) {
        requireNonNull(text, "The cursor is null; for the first page, leave out after(...)");
        if (text.length() > MAX_LENGTH) throw new InvalidCursorException("The cursor is too long to be one");
        try {
            CursorData.decode(text);
        } catch (IllegalArgumentException e) {
            throw new InvalidCursorException("The cursor " + e.getMessage());
        }
        return new Cursor(text);
    }

    /** The cursor as URL-safe text. */
    public String encode() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cursor that && text.equals(that.text);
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
