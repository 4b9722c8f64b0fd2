package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code $top}, {@code $select} and continuation tokens. */
final class QueryOptions {
    private QueryOptions() {}

    static int top(HttpRequest request) {
        String top = requireNonNullElse(request.parameter("$top"), "1000");
        if (!top.matches("[1-9]\\d{0,2}|1000")) throw ServiceError.invalid("$top must be from 1 to 1000.");
        return Integer.parseInt(top);
    }

    /** Null for all the properties. */
    static @Nullable List<String> select(HttpRequest request) {
        List<String> names = Stream.of(
                        requireNonNullElse(request.parameter("$select"), "").split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if (names.size() > 255) throw ServiceError.invalid("$select names more than 255 properties.");
        return names.isEmpty() || names.contains("*") ? null : names;
    }

    /** What {@code odata.metadata} repeats of the selection. */
    static String selectSuffix(HttpRequest request) {
        String select = request.parameter("$select");
        return select == null ? "" : "&$select=" + select.strip().replace(" ", "%20");
    }

    static String token(String key) {
        String text = Base64.getEncoder().encodeToString(key.getBytes(UTF_8)).replace('=', '-');
        return "1!" + text.length() + "!" + text;
    }

    static String keyOf(String token) {
        try {
            String text = token.substring(token.lastIndexOf('!') + 1);
            String key = new String(Base64.getDecoder().decode(text.replace('-', '=')), UTF_8);
            if (token(key).equals(token)) return key;
        } catch (IllegalArgumentException e) {
            // Refused below, like any other token that this service did not make.
        }
        throw ServiceError.invalid("The continuation token is not valid.");
    }
}
