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
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c == '\n') {
                out.append("\\n");
            } else if (c < ' ' || c > '~') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        return out.append('"');
    }
}
