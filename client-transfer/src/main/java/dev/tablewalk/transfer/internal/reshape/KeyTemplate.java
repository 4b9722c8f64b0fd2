package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.RowReader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A key as fixed text and columns, such as {@code order_{id:pad10}}. A brace that is meant as text is written twice. Immutable. */
public final class KeyTemplate {
    private static final Pattern PIECE = Pattern.compile("\\{\\{|}}|\\{([^{}]++)}|[^{}]++");

    private static final String EMPTY_KEY = "{}";

    /** Gives a column's value in a type. It throws if the row has none, or one that cannot have that type. */
    public interface Values {
        Object get(String column, EdmType type);
    }

    /** Fixed text if it has no encoding, and else a column's name. */
    private record Part(String text, @Nullable KeyEncoding encoding) {}

    private final String text;
    private final List<Part> parts = new ArrayList<>();

    /** Throws an IllegalArgumentException that names the mistake. */
    public KeyTemplate(String given) {
        text = given.equals(EMPTY_KEY) ? "" : given;
        try {
            if (given.isEmpty()) {
                throw new IllegalArgumentException(
                        "it is empty. Is a variable unset? For an empty key, write " + EMPTY_KEY);
            }
            if (text.length() > 4 * Limits.MAX_KEY_LENGTH) {
                throw new IllegalArgumentException("it is far longer than a key can be");
            }
            Matcher piece = PIECE.matcher(text);
            for (int at = 0; at < text.length(); at = piece.end()) {
                if (!piece.region(at, text.length()).lookingAt()) {
                    throw new IllegalArgumentException(
                            "the brace at character " + (at + 1) + " does not enclose a column, as in {id:pad10}");
                }
                parts.add(piece.group(1) != null ? column(piece.group(1)) : fixed(piece.group()));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Cannot use the key template " + Display.quote(text) + ": " + e.getMessage(), e);
        }
    }

    private static Part fixed(String piece) {
        return new Part(RowReader.requireLegalKey(piece.matches("[{}]{2}") ? piece.substring(1) : piece), null);
    }

    private static Part column(String inside) {
        int colon = inside.lastIndexOf(':');
        String name = (colon < 0 ? inside : inside.substring(0, colon)).strip();
        if (name.isEmpty()) throw new IllegalArgumentException("a column's name is missing");
        return new Part(name, colon < 0 ? KeyEncoding.VERBATIM : KeyEncoding.named(inside.substring(colon + 1)));
    }

    List<String> columns() {
        return parts.stream()
                .filter(part -> part.encoding != null)
                .map(Part::text)
                .toList();
    }

    public String render(Values values, ZoneId zone) {
        StringBuilder key = new StringBuilder();
        for (Part part : parts) {
            KeyEncoding encoding = part.encoding;
            key.append(
                    encoding == null
                            ? part.text
                            : encoding.encode().apply(values.get(part.text, encoding.takes()), zone));
        }
        return Limits.checkKey(key.toString(), "; the codec text escapes it, as in {name:text}");
    }

    @Override
    public String toString() {
        return text;
    }
}
