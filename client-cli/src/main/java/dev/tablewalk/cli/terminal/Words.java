package dev.tablewalk.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.EdmType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;

/** Values, numbers and failures as the command prints them. */
public final class Words {
    /** Whatever could move the cursor, change colours, reverse the text or start a line. */
    private static final Pattern HIDDEN = Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private static final int QUOTED_WIDTH = 60;

    private Words() {}

    /** Other people's text, harmless to a terminal. */
    public static String printable(String text) {
        return HIDDEN.matcher(text).replaceAll(hidden -> {
            int c = hidden.group().codePointAt(0);
            int usual = "\n\r\t".indexOf(c);
            return "\\\\" + (usual >= 0 ? "nrt".substring(usual, usual + 1) : String.format(Locale.ROOT, "u%04X", c));
        });
    }

    public static String quote(String text) {
        return "\"" + TextWidth.fit(printable(text), QUOTED_WIDTH) + "\"";
    }

    /** A time has at most the seven fraction digits that the service keeps. */
    public static String value(Object value) {
        if (value instanceof Instant) return value.toString().replaceFirst("(\\.\\d{7})00Z$", "$1Z");
        if (value instanceof BigDecimal number) return number.toPlainString();
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    public static String type(Object value) {
        return EdmType.of(value).orElseThrow().toString();
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String rows(long number) {
        return number == 1 ? "1 row" : count(number) + " rows";
    }

    public static String ofFailure(Throwable e) {
        return requireNonNullElse(e.getMessage(), e.toString());
    }
}
