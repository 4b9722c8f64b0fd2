package dev.tablewalk.transfer.internal.cells;

import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Bytes as files spell them, and what one column's cells have shown of its spelling. Some hex is valid Base64 too. Not thread-safe. */
public final class BinaryCells {
    private static final Pattern HEX = Pattern.compile("(0[xX]|\\\\{1,2}x)?+\\p{XDigit}*+");
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");

    /** Examples of each kind of cell. */
    private @Nullable String prefixed;

    private @Nullable String prefixedOrBase64;
    private @Nullable String bareHex;
    private @Nullable String base64;

    /** A cell that the file itself calls Binary is Base64 unless it has a prefix, since that is Storage Explorer's layout. */
    public void add(String cell, boolean typedByFile) {
        String text = cell.strip();
        int prefix = hexPrefix(text);
        if (text.isEmpty() || text.startsWith("\\")) return;
        if (prefix > 0) {
            prefixed = text;
            if (isBase64(text)) prefixedOrBase64 = text;
        } else if (prefix == 0 && !typedByFile) {
            bareHex = text;
        } else if (BASE64.matcher(text).matches()) {
            base64 = text;
        }
    }

    /** The column's format, or null if each cell shows its own. It throws if the column could be either. */
    public CellSettings.@Nullable BinaryFormat settle(String column) {
        String twoWays = base64 != null ? prefixedOrBase64 : bareHex;
        if (twoWays != null) {
            throw new JobProblem(
                    Reason.AMBIGUOUS_BINARY,
                    "The column " + column + " has " + Display.quote(twoWays) + ", which may be hex or Base64");
        }
        return base64 == null && prefixed != null ? CellSettings.BinaryFormat.HEX : null;
    }

    /** How long the prefix of a hex text is, or -1 if it is not hex. */
    private static int hexPrefix(String text) {
        Matcher hex = HEX.matcher(text);
        if (!hex.matches()) return -1;
        int prefix = Math.max(0, hex.end(1));
        return (text.length() - prefix) % 2 == 0 ? prefix : -1;
    }

    /** With its padding. */
    public static boolean isBase64(String text) {
        return text.length() % 4 == 0 && BASE64.matcher(text).matches();
    }

    /** Without a format, a text is Base64 unless it has the prefix of hex. */
    public static byte[] parse(String text, CellSettings.@Nullable BinaryFormat format) {
        int prefix = format == CellSettings.BinaryFormat.BASE64 && !text.startsWith("\\") ? -1 : hexPrefix(text);
        if (format == null && prefix > 0 && isBase64(text)) {
            throw new JobProblem(Reason.AMBIGUOUS_BINARY, Display.quote(text) + " may be hex or Base64");
        }
        if (prefix > 0 || (prefix == 0 && format != null)) return HexFormat.of().parseHex(text, prefix, text.length());
        if (format == CellSettings.BinaryFormat.HEX) {
            throw new IllegalArgumentException(Display.quote(text) + " is not hex");
        }
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Display.quote(text) + " is not Base64", e);
        }
    }
}
