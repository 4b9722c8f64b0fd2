package dev.tablewalk.keys;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * A codec whose keys all fit one pattern, in which 9 stands for a decimal digit, f and F for a hex digit in that case, and any
 * other character for itself. It descends by mirroring each digit.
 */
final class FixedCodec<T> implements KeyCodec<T> {
    private final String name;
    private final String pattern;
    private final Function<T, String> writer;
    private final Function<String, T> reader;
    private final boolean writerDescends;
    private final boolean mirrored;

    /** The reader sees only keys that fit the pattern, and throws for those that the writer would not make. */
    FixedCodec(
            String name,
            String pattern,
            Function<T, String> writer,
            Function<String, T> reader,
            boolean writerDescends) {
        this(name, pattern, writer, reader, writerDescends, false);
    }

    private FixedCodec(
            String name,
            String pattern,
            Function<T, String> writer,
            Function<String, T> reader,
            boolean writerDescends,
            boolean mirrored) {
        this.name = name;
        this.pattern = pattern;
        this.writer = writer;
        this.reader = reader;
        this.writerDescends = writerDescends;
        this.mirrored = mirrored;
    }

    @Override
    public String encode(T value) {
        return mirrorIfNeeded(writer.apply(requireNonNull(value, "A key value cannot be null")));
    }

    @Override
    public T decode(String key) {
        if (!fits(key)) {
            throw Keys.foreign(key, this, "its keys look like " + pattern.replaceAll("[9fF]", "0"));
        }
        try {
            return reader.apply(mirrorIfNeeded(key));
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw Keys.foreign(key, this, "no value has this key");
        }
    }

    private boolean fits(String key) {
        if (key.length() != pattern.length()) return false;
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            char wanted = pattern.charAt(i);
            boolean digit = c >= '0' && c <= '9';
            boolean fits = switch (wanted) {
                case '9' -> digit;
                case 'f', 'F' -> digit || (c >= wanted - 5 && c <= wanted);
                default -> c == wanted;
            };
            if (!fits) return false;
        }
        return true;
    }

    private String mirrorIfNeeded(String key) {
        if (!mirrored) return key;
        char[] out = key.toCharArray();
        for (int i = 0; i < out.length; i++) {
            char kind = pattern.charAt(i);
            int radix = kind == '9' ? 10 : kind == 'f' || kind == 'F' ? 16 : 0;
            if (radix > 0) out[i] = Character.forDigit(radix - 1 - Character.digit(out[i], radix), radix);
            if (kind == 'F') out[i] = Character.toUpperCase(out[i]);
        }
        return new String(out);
    }

    @Override
    public boolean isDescending() {
        return writerDescends != mirrored;
    }

    @Override
    public boolean isFixedWidth() {
        return true;
    }

    @Override
    public OptionalInt width() {
        return OptionalInt.of(pattern.length());
    }

    @Override
    public KeyCodec<T> descending() {
        return new FixedCodec<>(name, pattern, writer, reader, writerDescends, !mirrored);
    }

    @Override
    public String toString() {
        return mirrored ? name + ".descending()" : name;
    }
}
