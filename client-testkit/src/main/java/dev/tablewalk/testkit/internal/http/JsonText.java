package dev.tablewalk.testkit.internal.http;

import java.util.HexFormat;

/** JSON strings as Azure Storage writes them: in ASCII, with everything else escaped. */
public final class JsonText {
    private JsonText() {}

    public static String quote(String text) {
        return quote(text, new StringBuilder()).toString();
    }

    public static StringBuilder quote(String text, StringBuilder out) {
        out.append('"');
        int plainFrom = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') continue;
            out.append(text, plainFrom, i).append('\\');
            plainFrom = i + 1;
            if (c == '"' || c == '\\') {
                out.append(c);
            } else if (c == '\n') {
                out.append('n');
            } else {
                out.append('u').append(HexFormat.of().toHexDigits(c));
            }
        }
        // Nearly every text needs no escape, and appending a whole one is a plain copy.
        return (plainFrom == 0 ? out.append(text) : out.append(text, plainFrom, text.length())).append('"');
    }
}
