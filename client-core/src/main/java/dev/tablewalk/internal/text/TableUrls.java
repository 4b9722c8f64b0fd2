package dev.tablewalk.internal.text;

import java.net.URI;
import java.util.Locale;

/** Compares the URLs of tables. */
public final class TableUrls {
    private TableUrls() {}

    /** Whether both name one table, whatever the letter case, the scheme, or the name of the loopback address. */
    public static boolean same(URI one, URI other) {
        return canonical(one).equals(canonical(other));
    }

    private static String canonical(URI table) {
        return (table.getRawAuthority() + table.getRawPath())
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(localhost|\\[::1])(?=[:/])", "127.0.0.1");
    }
}
