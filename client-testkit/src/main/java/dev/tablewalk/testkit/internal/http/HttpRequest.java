package dev.tablewalk.testkit.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An HTTP request, alone or inside a batch. */
public final class HttpRequest {
    private static final int MAX_LINE = 32 * 1024;
    private static final int MAX_HEADERS = 100;
    private static final Pattern ORIGIN = Pattern.compile("(?i)^https?://[^/]*");

    private final String method;
    /** As sent, still percent-encoded. */
    private final String path;

    private byte[] body = new byte[0];
    private final Map<String, String> parameters = new HashMap<>();
    private final Map<String, String> headers;

    private HttpRequest(String method, String target, Map<String, String> headers) {
        this.method = method;
        this.headers = headers;
        String[] halves = ORIGIN.matcher(target).replaceFirst("").split("\\?", 2);
        path = halves[0];
        if (halves.length == 1) return;
        for (String pair : halves[1].replace('+', ' ').split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.put(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
        }
    }

    public String path() {
        return path;
    }

    public String method() {
        return method;
    }

    /** Reads the request line and headers, and leaves the body in the stream. */
    public static HttpRequest readHead(InputStream in) throws IOException {
        String line = readLine(in);
        // HTTP asks a server to put up with a blank line before a request.
        String[] words = (line.isEmpty() ? readLine(in) : line).split(" ", -1);
        if (words.length != 3 || !words[2].startsWith("HTTP/1.")) throw ServiceError.invalid("Bad request line.");
        return new HttpRequest(words[0], words[1], readHeaders(in));
    }

    public static Map<String, String> readHeaders(InputStream in) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            int colon = line.indexOf(':');
            if (colon < 1 || headers.size() == MAX_HEADERS) throw ServiceError.invalid("Bad request header.");
            headers.put(line.substring(0, colon), line.substring(colon + 1).strip());
        }
        return headers;
    }

    static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int b = in.read(); b != '\n'; b = in.read()) {
            if (b < 0) throw new EOFException();
            if (line.length() == MAX_LINE) throw ServiceError.bad("InvalidUri", "The URL or a header is too long.");
            if (b != '\r') line.append((char) b);
        }
        return line.toString();
    }

    /** Percent-decodes; a plus sign stays one. */
    public static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw ServiceError.bad("InvalidUri", "The URL has a bad percent escape.");
        }
    }

    public byte[] body() {
        return body;
    }

    /** The body is read after the head, since the head says how long it is. */
    public void setBody(byte[] bytes) {
        body = bytes;
    }

    @Nullable
    public String parameter(String name) {
        return parameters.get(name);
    }

    @Nullable
    public String header(String name) {
        return headers.get(name);
    }

    public String headerOrEmpty(String name) {
        return headers.getOrDefault(name, "");
    }

    /** The method, with the three spellings of a merge made one. */
    public String verb() {
        String verb = method.equals("POST") ? headers.getOrDefault("X-HTTP-Method", method) : method;
        return verb.equals("PATCH") ? "MERGE" : verb;
    }

    public boolean wantsContent() {
        return !preference().equals(Optional.of("return-no-content"));
    }

    /** What Prefer says about the reply's content. */
    public Optional<String> preference() {
        return MediaType.find(
                        headerOrEmpty("Prefer"),
                        name -> name.equals("return-no-content") || name.equals("return-content"))
                .map(MediaType::name);
    }

    /** The JSON type that is asked for, if any. $format overrides Accept. */
    public Optional<MediaType> acceptedJson() {
        return MediaType.find(
                parameters.getOrDefault("$format", headerOrEmpty("Accept")),
                name -> name.equals("application/json") || name.equals("json"));
    }

    /** The version of the protocol that the reply is to name. */
    public String version() {
        return headers.getOrDefault("x-ms-version", "2020-12-06");
    }
}
