package dev.tablewalk.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One response inside a batch's reply. Header names are in lower case. */
public record BatchReply(int status, Map<String, String> headers, String body) {
    private static final Pattern BOUNDARY = Pattern.compile("boundary=\"?([^\";\\s]+)", Pattern.CASE_INSENSITIVE);
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] ([1-5]\\d\\d)");

    /** Any line may end in LF or CRLF: Cosmos mixes them, which OkHttp's MultipartReader refuses. */
    public static List<BatchReply> parse(String contentType, byte[] body) throws IOException {
        List<BatchReply> replies = new ArrayList<>();
        for (Deque<String> part :
                split(contentType, new String(body, UTF_8).lines().iterator())) {
            String type = headers(part).getOrDefault("content-type", "");
            if (!type.regionMatches(true, 0, "multipart/", 0, 10)) {
                replies.add(response(part));
                continue;
            }
            for (Deque<String> inner : split(type, part.iterator())) {
                headers(inner);
                replies.add(response(inner));
            }
        }
        return replies;
    }

    private static List<Deque<String>> split(String contentType, Iterator<String> lines) throws IOException {
        Matcher boundary = BOUNDARY.matcher(contentType);
        if (!boundary.find()) throw new MalformedException("the reply to a batch is not multipart");
        String delimiter = "--" + boundary.group(1);
        String closing = delimiter + "--";
        List<Deque<String>> parts = new ArrayList<>();
        while (lines.hasNext()) {
            String line = lines.next().stripTrailing();
            if (line.equals(closing)) return parts;
            if (line.equals(delimiter)) {
                parts.add(new ArrayDeque<>());
            } else if (!parts.isEmpty()) {
                parts.get(parts.size() - 1).add(line);
            }
        }
        throw new EOFException("the reply to a batch has no closing boundary");
    }

    private static Map<String, String> headers(Deque<String> lines) {
        Map<String, String> headers = new HashMap<>();
        for (String line = lines.poll(); line != null && !line.isEmpty(); line = lines.poll()) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                headers.put(
                        line.substring(0, colon).toLowerCase(Locale.ROOT),
                        line.substring(colon + 1).strip());
            }
        }
        return headers;
    }

    private static BatchReply response(Deque<String> lines) throws MalformedException {
        Matcher status = STATUS.matcher(requireNonNullElse(lines.poll(), ""));
        if (!status.lookingAt()) throw new MalformedException("a part of the batch's reply has no status line");
        return new BatchReply(Integer.parseInt(status.group(1)), headers(lines), String.join("\n", lines));
    }
}
