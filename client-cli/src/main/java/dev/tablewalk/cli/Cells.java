package dev.tablewalk.cli;

import dev.tablewalk.model.EdmType;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Values as text, for terminals and spreadsheets. */
final class Cells {
    /** What a spreadsheet would run, after any apostrophes; counting those makes the guard reversible. */
    private static final Pattern FORMULA =
            Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\u00a0\\u3000]*+[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

    private Cells() {}

    static String text(Object value) {
        if (value instanceof Instant time) {
            String iso = time.toString();
            return iso.length() == 30 && iso.endsWith("00Z") ? iso.substring(0, 27) + "Z" : iso;
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    static String type(Object value) {
        return EdmType.of(value).orElseThrow().toString();
    }

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String rows(long number) {
        return count(number) + (number == 1 ? " row" : " rows");
    }

    static String guard(String cell) {
        boolean harmless = cell.isEmpty() || Character.isLetterOrDigit(cell.charAt(0));
        return !harmless && FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    }

    static String unguard(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
    }

    /** Escapes whatever could move the cursor, change colours or reverse the text. */
    static String visible(String text) {
        StringBuilder out = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            int type = Character.getType(c);
            int simple = "\n\r\t".indexOf(c);
            if (simple >= 0) {
                out.append('\\').append("nrt".charAt(simple));
            } else if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.SURROGATE
                    || c == 0x2028
                    || c == 0x2029) {
                out.append(String.format(Locale.ROOT, "\\u%04X", c));
            } else {
                out.appendCodePoint(c);
            }
        });
        return out.toString();
    }

    /** In terminal columns. */
    static int width(String visible) {
        return visible.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    static String pad(String visible, int width) {
        return visible + " ".repeat(Math.max(0, width - width(visible)));
    }

    /** Visible, and cut to a width with an ellipsis. */
    static String fit(String text, int maxWidth) {
        String visible = visible(text);
        if (width(visible) <= maxWidth) return visible;
        int end = 0;
        for (int used = 0;
                used + WCWidth.wcwidth(visible.codePointAt(end)) < maxWidth;
                end = visible.offsetByCodePoints(end, 1)) {
            used += WCWidth.wcwidth(visible.codePointAt(end));
        }
        return visible.substring(0, end) + "…";
    }
}
