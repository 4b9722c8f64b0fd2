package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Text;
import java.util.HexFormat;

/** Strings as keys: verbatim, or with the awkward characters escaped in a way that keeps the order. */
enum TextCodec implements KeyCodec<String> {
    VERBATIM {
        @Override
        public String encode(String value) {
            return Keys.requireLegal(value);
        }

        @Override
        public String decode(String key) {
            return key;
        }

        @Override
        public String toString() {
            return "Keys.verbatim()";
        }
    },

    ESCAPED {
        @Override
        public String encode(String value) {
            StringBuilder key = new StringBuilder(value.length());
            for (int i = 0; i < value.length(); i++) {
                char c = value.charAt(i);
                char lead = lead(c);
                if (lead == 0) {
                    key.append(c);
                } else {
                    HEX.toHexDigits(key.append(lead), (byte) c);
                }
            }
            return Keys.requireLegal(key.toString());
        }

        @Override
        public String decode(String key) {
            StringBuilder value = new StringBuilder(key.length());
            for (int i = 0; i < key.length(); i++) {
                char c = key.charAt(i);
                if (lead(c) != 0) {
                    int high = i + 2 < key.length() ? DIGITS.indexOf(key.charAt(i + 1)) : -1;
                    int low = high < 0 ? -1 : DIGITS.indexOf(key.charAt(i + 2));
                    if (low < 0 || lead((char) (high * 16 + low)) != c) {
                        throw Keys.foreign(key, this, Text.quote(c) + " at index " + i + " is not escaped");
                    }
                    c = (char) (high * 16 + low);
                    i += 2;
                }
                value.append(c);
            }
            return value.toString();
        }

        @Override
        public String toString() {
            return "Keys.text()";
        }
    };

    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final String DIGITS = "0123456789ABCDEF";

    /** Each run of awkward characters hides under a legal one of its own members, so its place in the order stays. */
    private static char lead(char c) {
        if (c <= '#') return '"';
        if (c == '.' || c == '/') return '.';
        if (c == '>' || c == '?') return '>';
        if (c == '[' || c == '\\') return '[';
        return c >= '~' && c <= 0x9F ? '~' : 0;
    }
}
