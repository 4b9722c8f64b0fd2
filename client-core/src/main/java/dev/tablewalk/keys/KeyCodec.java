package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Text;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Turns values into keys and back; {@link Keys} has the ready ones, all immutable and thread-safe. A codec obeys three
 * laws: its output is a legal key; {@code decode(encode(x))} equals {@code x}; and keys sort as their values do, or in
 * reverse if it {@link #isDescending()}.
 */
public interface KeyCodec<T> extends KeyRanges<T> {
    /**
     * The key of a value.
     *
     * @throws IllegalArgumentException if the value does not fit
     */
    String encode(T value);

    /**
     * The value of a key.
     *
     * @throws IllegalArgumentException if this codec would not have written the key
     */
    T decode(String key);

    /** Whether greater values have earlier keys. */
    default boolean isDescending() {
        return false;
    }

    /** Whether all keys have one length. */
    default boolean isFixedWidth() {
        return false;
    }

    /** That length, if it is known. Such a part of a joined key may hold the separator, or do without one. */
    default OptionalInt width() {
        return OptionalInt.empty();
    }

    /** A codec for the same values with the key order reversed, so that a query returns the greatest first.
     *
     * @throws UnsupportedOperationException unless this is a built-in codec of fixed width, or made from such
     */
    default KeyCodec<T> descending() {
        throw new UnsupportedOperationException(this + " cannot descend: only the built-in codecs of fixed width can."
                + " Put a number, a time or a UUID in this part of the key");
    }

    /** A codec for your own type. The two functions must undo each other and keep the order. */
    default <R> KeyCodec<R> adapt(
            Function<? super T, ? extends R> fromKeyValue, Function<? super R, ? extends T> toKeyValue) {
        return new AdaptedCodec<>(this, fromKeyValue, toKeyValue);
    }

    @Override
    default KeyRange equalTo(T value) {
        return KeyRange.equalTo(encode(value));
    }

    @Override
    default KeyRange between(T low, T high) {
        String first = encode(isDescending() ? high : low);
        String last = encode(isDescending() ? low : high);
        if (first.compareTo(last) > 0) {
            throw new IllegalArgumentException("The range is backwards: " + Text.quote(low) + " is greater than "
                    + Text.quote(high) + "; give the lesser value first, also for descending keys");
        }
        return KeyRange.between(first, last);
    }

    @Override
    default KeyRange from(T low) {
        return isDescending() ? KeyRange.through(encode(low)) : KeyRange.from(encode(low));
    }

    @Override
    default KeyRange until(T high) {
        return isDescending() ? KeyRange.after(encode(high)) : KeyRange.until(encode(high));
    }

    @Override
    default KeyRange prefix(T start) {
        return isFixedWidth() ? equalTo(start) : KeyRange.prefix(encode(start));
    }
}
