package dev.tablewalk.transfer.internal.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;

/** Values, numbers and failures as a person reads them, in cells and messages. */
public final class Display {
    private static final int MAX_QUOTED = 60;

    private Display() {}

    /** A property's value. A time has at most the seven fraction digits that the service keeps. */
    public static String value(Object value) {
        if (value instanceof Instant time) {
            String iso = time.toString();
            return iso.length() == 30 && iso.endsWith("00Z") ? iso.substring(0, 27) + "Z" : iso;
        }
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    public static String type(Object value) {
        return EdmType.of(value).orElseThrow().toString();
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String rows(long number) {
        return count(number) + (number == 1 ? " row" : " rows");
    }

    /** A cell or a key within a message: quoted, shortened, and harmless to a terminal. */
    public static String quote(String cell) {
        String text = Texts.forTerminal(cell);
        boolean fits = text.codePointCount(0, text.length()) <= MAX_QUOTED;
        return "\"" + (fits ? text : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED - 1)) + "…") + "\"";
    }

    public static String importTotals(long read, long written, long skipped, long rejected) {
        return "Read " + rows(read) + ": " + count(written) + " written, " + count(skipped) + " skipped, "
                + count(rejected) + " rejected";
    }

    /** The JDK gives the commonest file errors a bare path as their message. */
    public static String ofFailure(Throwable e) {
        if (e instanceof UncheckedIOException wrapped
                && String.valueOf(e.getMessage()).equals(String.valueOf(e.getCause()))) {
            return ofFailure(requireNonNull(wrapped.getCause()));
        }
        if (e instanceof NoSuchFileException) return "No such file or folder: " + e.getMessage();
        if (e instanceof AccessDeniedException) return "Permission denied: " + e.getMessage();
        return requireNonNullElse(e.getMessage(), e.toString());
    }
}
