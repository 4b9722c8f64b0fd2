package dev.tablewalk.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Keeps other people's text from acting as anything but text. */
public final class Text {
    private static final int MAX_QUOTED = 120;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Text() {}

    /** A value as a message shows it: quoted, shortened, and harmless to a terminal or a log. */
    public static String quote(@Nullable Object value) {
        return "\"" + printable(String.valueOf(value), MAX_QUOTED) + "\"";
    }

    /** Escapes whatever could move a cursor, change colours, reverse the text or start a line, and cuts it at a length. */
    public static String printable(String text, int maxLength) {
        return escape(text, maxLength, false);
    }

    /** The same for data that a person reads in a terminal: uncut, and with the short escapes for line breaks and tabs. */
    public static String forTerminal(String text) {
        return escape(text, Integer.MAX_VALUE, true);
    }

    private static String escape(String text, int maxLength, boolean shortEscapes) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < text.length(); ) {
            if (i >= maxLength) return out.append("...").toString();
            int c = text.codePointAt(i);
            int type = Character.getType(c);
            boolean hidden = type == Character.CONTROL
                    || type == Character.SURROGATE
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR;
            int simple = hidden && shortEscapes ? "\n\r\t".indexOf(c) : -1;
            if (simple >= 0) {
                out.append('\\').append("nrt".charAt(simple));
            } else if (hidden) {
                out.append(String.format(Locale.ROOT, "\\u%04X", c));
            } else {
                out.appendCodePoint(c);
            }
            i += Character.charCount(c);
        }
        return out.toString();
    }

    /** Whether the text holds half of a surrogate pair. That has no UTF-8 form, and Java would silently write "?" for it. */
    public static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Character.isSurrogate(c)) continue;
            if (i + 1 == text.length() || !Character.isSurrogatePair(c, text.charAt(++i))) return true;
        }
        return false;
    }

    public static String requireWellFormed(String text) {
        if (hasLoneSurrogate(text)) {
            throw new IllegalArgumentException(
                    quote(text) + " holds half of a surrogate pair, which UTF-8 cannot carry;"
                            + " cut strings at code points, not at chars");
        }
        return text;
    }

    /** Percent-encodes all but the unreserved characters. */
    public static String percentEncode(String text) {
        StringBuilder out = new StringBuilder(text.length() + 16);
        for (byte b : requireWellFormed(text).getBytes(UTF_8)) {
            boolean plain = b > 0 && (Character.isLetterOrDigit(b) || b == '-' || b == '.' || b == '_' || b == '~');
            if (plain) {
                out.append((char) b);
            } else {
                HEX.toHexDigits(out.append('%'), b);
            }
        }
        return out.toString();
    }

    /** Whether the text is shaped like a C# identifier, as property names must be. */
    public static boolean isIdentifier(String name) {
        for (int i = 0; i < name.length(); ) {
            int c = name.codePointAt(i);
            boolean allowed = switch (Character.getType(c)) {
                case Character.LETTER_NUMBER -> true;
                case Character.DECIMAL_DIGIT_NUMBER,
                        Character.NON_SPACING_MARK,
                        Character.COMBINING_SPACING_MARK,
                        Character.CONNECTOR_PUNCTUATION,
                        Character.FORMAT -> i > 0 || c == '_';
                default -> Character.isLetter(c);
            };
            if (!allowed) return false;
            i += Character.charCount(c);
        }
        return !name.isEmpty();
    }

    /** Pads with zeros on the left. */
    public static String zeroPad(String digits, int width) {
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }
}
