package dev.tablewalk.model;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads one OData literal, and tells what was probably meant by a word that is none. */
final class LiteralParser {
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,40}[Ll]?");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d++(\\.\\d++)?([eE][+-]?\\d++)?[dD]?");
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");

    private LiteralParser() {}

    /** Throws an IllegalArgumentException that names the mistake. */
    static Object parse(String property, String word) {
        int quote = word.indexOf('\'');
        if (quote >= 0 && word.endsWith("'")) {
            Object value = quoted(word.substring(0, quote), word.substring(quote + 1, word.length() - 1));
            if (property.equals("Timestamp") && value instanceof String text) {
                throw needsPrefix("a date", "datetime", text);
            }
            return value;
        }
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        if (INTEGER.matcher(word).matches()) return integer(word);
        if (DECIMAL.matcher(word).matches()) return Double.valueOf(word);
        if (GUID.matcher(word).matches()) throw needsPrefix("a Guid", "guid", word);
        if (DATE.matcher(word).matches()) throw needsPrefix("a date", "datetime", word);
        if (word.equals("null")) {
            String name = Text.printable(property, 255);
            throw new IllegalArgumentException(
                    "the service has no nulls; a row just lacks the property. For the rows without a text there, write not ("
                            + name + " ge ''). For a number, write not (" + name + " eq 0 or " + name
                            + " ne 0). Leave out the not for the rows that have one");
        }
        throw new IllegalArgumentException(
                Text.quote(word) + " is not a value; a text goes in straight single quotes, as in 'Austen'");
    }

    private static Object integer(String word) {
        boolean plain = Character.isDigit(word.charAt(word.length() - 1));
        BigInteger number = new BigInteger(plain ? word : word.substring(0, word.length() - 1));
        if (number.bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException(word + " is too large for an Int64; a Double ends in .0");
        }
        if (plain && number.bitLength() < Integer.SIZE) return number.intValue();
        return number.longValue();
    }

    private static Object quoted(String prefix, String body) {
        if (body.replace("''", "").contains("'")) {
            throw new IllegalArgumentException("within a text, write a quote twice, as in 'o''clock'");
        }
        return switch (prefix.toLowerCase(Locale.ROOT)) {
            case "" -> body.replace("''", "'");
            case "datetime" -> date(body);
            case "guid" -> guid(body);
            case "x", "binary" -> bytes(body);
            default ->
                throw new IllegalArgumentException(
                        Text.quote(prefix) + " is not a type; before a quote there may be datetime, guid or X");
        };
    }

    private static Instant date(String text) {
        try {
            return Times.parse(text.length() == 10 ? text + "T00:00:00Z" : text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(Text.quote(text) + " is not a date like 2024-02-29T13:05:00Z", e);
        }
    }

    private static UUID guid(String text) {
        if (GUID.matcher(text).matches()) return UUID.fromString(text);
        throw new IllegalArgumentException(
                Text.quote(text) + " is not a Guid like c9da6455-213d-42c9-9a79-3e9149a57833");
    }

    private static byte[] bytes(String text) {
        if (text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit)) {
            return HexFormat.of().parseHex(text);
        }
        throw new IllegalArgumentException(Text.quote(text) + " is not pairs of hex digits");
    }

    private static IllegalArgumentException needsPrefix(String what, String prefix, String text) {
        return new IllegalArgumentException(what + " is written as " + prefix + "'" + Text.printable(text, 40) + "'");
    }
}
