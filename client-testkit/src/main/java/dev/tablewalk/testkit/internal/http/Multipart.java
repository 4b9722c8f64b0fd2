package dev.tablewalk.testkit.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Splits a multipart/mixed body. Lines may end in LF alone, as some of Microsoft's SDKs send them. */
public final class Multipart {
    private Multipart() {}

    public static boolean is(String contentType) {
        return type(contentType).isPresent();
    }

    private static Optional<MediaType> type(String contentType) {
        return MediaType.find(contentType, "multipart/mixed"::equals);
    }

    /** Each part starts with its headers. */
    public static List<InputStream> parts(String contentType, byte[] body) {
        String boundary = type(contentType)
                .map(type -> type.parameters().get("boundary"))
                .filter(text -> !text.isEmpty())
                .orElseThrow(() ->
                        ServiceError.invalid("A batch and its changeset must be multipart/mixed, with a boundary."));
        // The line feed before the text lets the first line be a delimiter, and shifts every index by one.
        String text = "\n" + new String(body, ISO_8859_1);
        String delimiter = "\n--" + boundary;
        List<InputStream> parts = new ArrayList<>();
        int start = -1;
        for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, at + 1)) {
            int lineEnd = text.indexOf('\n', at + 1) < 0 ? text.length() : text.indexOf('\n', at + 1);
            String rest = text.substring(at + delimiter.length(), lineEnd).strip();
            if (!rest.isEmpty() && !rest.startsWith("--")) continue;
            if (start >= 0) parts.add(new ByteArrayInputStream(body, start, at - start));
            // Storage takes a last delimiter that lacks its two hyphens, which an older JavaScript SDK sends.
            if (!rest.isEmpty() || onlySpaceFrom(lineEnd, text)) return parts;
            start = lineEnd;
        }
        throw ServiceError.invalid("The batch has no closing boundary.");
    }

    private static boolean onlySpaceFrom(int start, String text) {
        return IntStream.range(start, text.length()).allMatch(i -> text.charAt(i) <= ' ');
    }
}
