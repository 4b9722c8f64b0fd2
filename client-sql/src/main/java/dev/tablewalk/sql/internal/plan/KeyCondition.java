package dev.tablewalk.sql.internal.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.spi.Limits;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the values of one key for which a condition can be true. What it does not understand leaves them all. DuckDB still evaluates the condition, so too
 * many values cost time alone.
 *
 * @param isKey tells the expressions that are that key
 * @param text gives the value of an expression that is a text or a parameter with one
 */
record KeyCondition(Predicate<JsonNode> isKey, Function<JsonNode, Optional<String>> text) {
    /** DuckDB and the service agree on the order of keys against ASCII alone. The four characters are those that no key may have. */
    private static final Pattern BOUND = Pattern.compile("[ -~&&[^/\\\\#?]]{0,200}");

    KeySet of(JsonNode condition) {
        List<JsonNode> parts = Syntax.list(condition.path("children"));
        String type = condition.path("type").asText();
        return switch (type) {
            case "CONJUNCTION_AND" -> parts.stream().map(this::of).reduce(KeySet.ALL, KeySet::intersect);
            case "CONJUNCTION_OR" -> KeySet.union(parts.stream().map(this::of).toList());
            case "COMPARE_IN" ->
                !areText(parts.stream().skip(1))
                        ? KeySet.ALL
                        : KeySet.union(parts.stream()
                                .skip(1)
                                .map(value -> compared(parts.get(0), "COMPARE_EQUAL", value))
                                .toList());
            case "COMPARE_BETWEEN" ->
                !areText(Stream.of(condition.path("lower"), condition.path("upper")))
                        ? KeySet.ALL
                        : compared(condition.path("input"), "COMPARE_GREATERTHANOREQUALTO", condition.path("lower"))
                                .intersect(compared(
                                        condition.path("input"), "COMPARE_LESSTHANOREQUALTO", condition.path("upper")));
            case "FUNCTION" ->
                parts.size() == 2 && isKey.test(parts.get(0))
                        ? prefixed(condition.path("function_name").asText(), parts.get(1))
                        : KeySet.ALL;
            default ->
                compared(condition.path("left"), type, condition.path("right"))
                        .intersect(compared(condition.path("right"), mirrored(type), condition.path("left")));
        };
    }

    /** One number or collation among the values of a list changes how DuckDB compares them all. */
    private boolean areText(Stream<JsonNode> values) {
        return values.allMatch(value -> text.apply(value).isPresent());
    }

    private static String mirrored(String comparison) {
        return comparison.contains("LESS")
                ? comparison.replace("LESS", "GREATER")
                : comparison.replace("GREATER", "LESS");
    }

    private KeySet compared(JsonNode key, String comparison, JsonNode operand) {
        String value = isKey.test(key) ? text.apply(operand).orElse(null) : null;
        if (value == null) return KeySet.ALL;
        if (comparison.equals("COMPARE_EQUAL")) return equalTo(value);
        if (!BOUND.matcher(value).matches()) return KeySet.ALL;
        return switch (comparison) {
            case "COMPARE_LESSTHAN" -> KeySet.of("", value);
            case "COMPARE_LESSTHANOREQUALTO" -> KeySet.of("", value + KeySet.NEXT);
            case "COMPARE_GREATERTHAN" -> KeySet.of(value + KeySet.NEXT, null);
            case "COMPARE_GREATERTHANOREQUALTO" -> KeySet.of(value, null);
            default -> KeySet.ALL;
        };
    }

    private static KeySet equalTo(String value) {
        if (value.matches("(?s).*[/\\\\#?\\p{Cc}].*")) return KeySet.NONE;
        return value.length() > Limits.MAX_KEY_LENGTH ? KeySet.ALL : KeySet.of(value, value + KeySet.NEXT);
    }

    private KeySet prefixed(String function, JsonNode operand) {
        String pattern = text.apply(operand).orElse("");
        Matcher start = BOUND.matcher(
                switch (function) {
                    case "~~" -> pattern.replaceFirst("(?s)[%_].*", "");
                    case "^@", "starts_with", "prefix" -> pattern;
                    default -> "";
                });
        if (!start.lookingAt() || start.group().isEmpty()) return KeySet.ALL;
        return KeySet.of(start.group(), KeyRange.prefix(start.group()).upper().orElse(null));
    }
}
