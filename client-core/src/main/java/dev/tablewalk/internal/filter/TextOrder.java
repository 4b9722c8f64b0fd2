package dev.tablewalk.internal.filter;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Filter;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes ranges of text mean the same whether the service sorts by UTF-16 code unit, as Java does, or by code point. The two
 * disagree only between characters above U+FFFF and those from U+E000 to U+FFFF.
 */
public final class TextOrder {
    /** The last character below those in dispute. */
    private static final char LAST_AGREED = '\ud7ff';

    private TextOrder() {}

    /** A range that holds, in either order, all that this one holds in Java's. For most ranges that is the same one. */
    public static KeyRange widen(KeyRange range) {
        return widen(range, Set.of());
    }

    /** The same, but these bounds stay as they are. */
    public static KeyRange widen(KeyRange range, Set<String> fixed) {
        String lower = range.lower().orElse("");
        String upper = range.upper().orElse("");
        int from = agreedLength(lower, upper);
        int low = fixed.contains(lower) ? -1 : firstDisputed(lower, from);
        int high = fixed.contains(upper) ? -1 : firstDisputed(upper, from);
        if (low < 0 && high < 0) return range;
        KeyRange above = low < 0 ? lowerPart(range) : KeyRange.from(lower.substring(0, low) + LAST_AGREED);
        return above.intersect(upperPart(high < 0 ? range : KeyRange.prefix(upper.substring(0, high))));
    }

    /** Every text between two bounds starts as both do. If they then go on with characters of one kind, so does that text. */
    private static int agreedLength(String lower, String upper) {
        int at = 0;
        while (at < Math.min(lower.length(), upper.length())) {
            char one = lower.charAt(at);
            char other = upper.charAt(at);
            if (one != other) {
                boolean sameKind = one > LAST_AGREED
                        && other > LAST_AGREED
                        && Character.isSurrogate(one) == Character.isSurrogate(other);
                return sameKind ? at + 1 : at;
            }
            at++;
        }
        return at;
    }

    private static int firstDisputed(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            if (text.charAt(i) > LAST_AGREED && !Character.isLowSurrogate(text.charAt(i))) return i;
        }
        return -1;
    }

    private static KeyRange lowerPart(KeyRange range) {
        return range.lower()
                .map(range.includesLower() ? KeyRange::from : KeyRange::after)
                .orElse(KeyRange.all());
    }

    private static KeyRange upperPart(KeyRange range) {
        return range.upper()
                .map(range.includesUpper() ? KeyRange::through : KeyRange::until)
                .orElse(KeyRange.all());
    }

    /** The texts that meet a comparison, or null if it is of another type or they are no one range. */
    public static @Nullable KeyRange rangeOf(Filter.Operator operator, Object literal) {
        if (!(literal instanceof String value)) return null;
        return switch (operator) {
            case EQ -> KeyRange.equalTo(value);
            case GE -> KeyRange.from(value);
            case GT -> KeyRange.after(value);
            case LE -> KeyRange.through(value);
            case LT -> KeyRange.until(value);
            case NE -> null;
        };
    }
}
