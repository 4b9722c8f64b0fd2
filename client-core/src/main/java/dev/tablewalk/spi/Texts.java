package dev.tablewalk.spi;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The core's ways with texts and times, so that all modules word their messages and spell their values alike. */
public final class Texts {
    private Texts() {}

    /** Quoted, shortened, and harmless to a terminal or a log. */
    public static String quote(@Nullable Object value) {
        return Text.quote(value);
    }

    public static String printable(String text, int maxLength) {
        return Text.printable(text, maxLength);
    }

    public static String forTerminal(String text) {
        return Text.forTerminal(text);
    }

    public static boolean hasLoneSurrogate(String text) {
        return Text.hasLoneSurrogate(text);
    }

    public static String requireWellFormed(String text) {
        return Text.requireWellFormed(text);
    }

    public static String percentEncode(String text) {
        return Text.percentEncode(text);
    }

    public static String zeroPad(String digits, int width) {
        return Text.zeroPad(digits, width);
    }

    /** Reads any ISO 8601 date and time; one without an offset is UTC. */
    public static Instant parseTime(String text) {
        return Times.parse(text);
    }

    /** Drops what is finer than the service's 100 ns. */
    public static Instant cutTime(Instant time) {
        return Times.cut(time);
    }
}
