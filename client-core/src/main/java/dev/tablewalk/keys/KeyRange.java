package dev.tablewalk.keys;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An interval of keys in the service's order, which is that of {@link String#compareTo}. Immutable. Prefer the ranges
 * that a {@link KeyCodec} makes: the factories here take keys as stored.
 */
public final class KeyRange {
    private static final KeyRange ALL = new KeyRange(null, false, null, false);

    /** It equals {@link #ALL}. A query tells the two apart, since an empty prefix in a destructive job is most likely an unset variable. */
    private static final KeyRange EMPTY_PREFIX = new KeyRange(null, false, null, false);

    private final @Nullable String lower;
    private final boolean includesLower;
    private final @Nullable String upper;
    private final boolean includesUpper;

    private KeyRange(@Nullable String lower, boolean includesLower, @Nullable String upper, boolean includesUpper) {
        this.lower = lower == null ? null : Text.requireWellFormed(lower);
        this.includesLower = includesLower;
        this.upper = upper == null ? null : Text.requireWellFormed(upper);
        this.includesUpper = includesUpper;
    }

    /** Every key. */
    public static KeyRange all() {
        return ALL;
    }

    /** This key alone. */
    public static KeyRange equalTo(String key) {
        return between(key, key);
    }

    /** Both ends are included. */
    public static KeyRange between(String first, String last) {
        if (first.compareTo(last) > 0) {
            throw new IllegalArgumentException(
                    "The range is backwards: " + Text.quote(first) + " sorts after " + Text.quote(last));
        }
        return new KeyRange(first, true, last, true);
    }

    /** This key and all later ones. */
    public static KeyRange from(String key) {
        return new KeyRange(requireNonNull(key), true, null, false);
    }

    /** All later keys, without this one. */
    public static KeyRange after(String key) {
        return new KeyRange(requireNonNull(key), false, null, false);
    }

    /** All earlier keys, without this one. */
    public static KeyRange until(String key) {
        return new KeyRange(null, false, requireNonNull(key), false);
    }

    /** This key and all earlier ones. */
    public static KeyRange through(String key) {
        return new KeyRange(null, false, requireNonNull(key), true);
    }

    /** The keys that start with this text, whatever follows it. */
    public static KeyRange prefix(String prefix) {
        return prefix.isEmpty()
                ? EMPTY_PREFIX
                : new KeyRange(prefix, true, pastPrefix(Text.requireWellFormed(prefix)), false);
    }

    /** Raises the last character in UTF-16 order, where pairs sort between U+D7FF and U+E000, and never splits one. */
    private static @Nullable String pastPrefix(String prefix) {
        int end = prefix.length();
        while (end > 0 && prefix.charAt(end - 1) == 0xFFFF) end--;
        if (end == 0) return null;
        int last = prefix.codePointBefore(end);
        int next = last == 0xD7FF ? 0x10000 : last == Character.MAX_CODE_POINT ? 0xE000 : last + 1;
        while (ServiceLimits.isForbiddenInKeys(next)) next++;
        return prefix.substring(0, end - Character.charCount(last)) + Character.toString(next);
    }

    /** The lower bound, if there is one. */
    public Optional<String> lower() {
        return Optional.ofNullable(lower);
    }

    /** Whether the lower bound is itself in the range. */
    public boolean includesLower() {
        return includesLower;
    }

    /** The upper bound, if there is one. */
    public Optional<String> upper() {
        return Optional.ofNullable(upper);
    }

    /** Whether the upper bound is itself in the range. */
    public boolean includesUpper() {
        return includesUpper;
    }

    /** The one key in the range, if both bounds are that key. */
    public Optional<String> single() {
        return includesLower && includesUpper && Objects.equals(lower, upper) ? lower() : Optional.empty();
    }

    /** Whether the bounds leave no room between them. */
    public boolean isEmpty() {
        return upper != null
                && requireNonNullElse(lower, "").compareTo(upper)
                        >= (includesUpper && (includesLower || lower == null) ? 1 : 0);
    }

    /** Whether the key lies in the range. */
    public boolean contains(String key) {
        return (lower == null || key.compareTo(lower) >= (includesLower ? 0 : 1))
                && (upper == null || upper.compareTo(key) >= (includesUpper ? 0 : 1));
    }

    /** The keys that lie in both ranges. */
    public KeyRange intersect(KeyRange other) {
        boolean ownLower =
                other.lower == null || (lower != null && lower.compareTo(other.lower) >= (includesLower ? 1 : 0));
        boolean ownUpper =
                other.upper == null || (upper != null && other.upper.compareTo(upper) >= (includesUpper ? 1 : 0));
        KeyRange low = ownLower ? this : other;
        KeyRange high = ownUpper ? this : other;
        return new KeyRange(low.lower, low.includesLower, high.upper, high.includesUpper);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyRange that
                && Objects.equals(lower, that.lower)
                && includesLower == that.includesLower
                && Objects.equals(upper, that.upper)
                && includesUpper == that.includesUpper;
    }

    @Override
    public int hashCode() {
        return Objects.hash(lower, includesLower, upper, includesUpper);
    }

    @Override
    public String toString() {
        return (includesLower ? "[" : "(") + (lower == null ? "*" : Text.quote(lower)) + ", "
                + (upper == null ? "*" : Text.quote(upper)) + (includesUpper ? "]" : ")");
    }
}
