package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.fault.Quirk;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import java.time.DateTimeException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The $filter grammar: comparisons joined by not, and, or, in that order of binding. */
final class FilterParser {
    private static final int MAX_COMPARISONS = 15;
    private static final int MAX_DEPTH = 100;
    private static final Pattern NAME = Pattern.compile(StorageLimits.IDENTIFIER);
    private static final Pattern INTEGER = Pattern.compile("-?\\d+[Ll]?");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?[dD]?");
    /** Each operator, and what it becomes when its sides are swapped. */
    private static final Map<String, String> MIRROR =
            Map.of("eq", "eq", "ne", "ne", "gt", "lt", "ge", "le", "lt", "gt", "le", "ge");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Set<Quirk> quirks;
    private int comparisons;

    private FilterParser(String text, Set<Quirk> quirks) {
        this.quirks = quirks;
        int at = 0;
        while (at < text.length()) {
            int start = at;
            boolean quoted = false;
            while (at < text.length() && (quoted || " \t()".indexOf(text.charAt(at)) < 0)) {
                if (text.charAt(at++) == '\'') quoted = !quoted;
            }
            if (quoted) throw error("a quote is not closed");
            if (at == start) at++;
            if (text.charAt(start) > ' ') tokens.add(text.substring(start, at));
        }
    }

    static FilterExpression parse(@Nullable String text) {
        return parse(text, Set.of());
    }

    static FilterExpression parse(@Nullable String text, Set<Quirk> quirks) {
        if (text == null || text.isBlank()) return new FilterExpression.All(List.of());
        FilterParser parser = new FilterParser(text, quirks);
        FilterExpression condition = parser.or(0);
        if (!parser.tokens.isEmpty()) throw unexpected(parser.next());
        return condition;
    }

    private FilterExpression or(int depth) {
        List<FilterExpression> parts = new ArrayList<>();
        do {
            parts.add(and(depth));
        } while (take("or"));
        return parts.size() == 1 ? parts.get(0) : new FilterExpression.Any(parts);
    }

    private FilterExpression and(int depth) {
        List<FilterExpression> parts = new ArrayList<>();
        do {
            FilterExpression part = unary(depth);
            if (part instanceof FilterExpression.All all) {
                parts.addAll(all.parts());
            } else {
                parts.add(part);
            }
        } while (take("and"));
        return new FilterExpression.All(parts);
    }

    private FilterExpression unary(int depth) {
        if (depth > MAX_DEPTH) throw error("it is nested too deeply");
        if (take("not")) return new FilterExpression.Not(unary(depth + 1), quirks.contains(Quirk.STRICT_NEGATION));
        if (take("(")) {
            FilterExpression inner = or(depth + 1);
            if (!take(")")) throw tokens.isEmpty() ? error("a parenthesis is not closed") : unexpected(next());
            return inner;
        }
        if (++comparisons > MAX_COMPARISONS) throw error("it has more than 15 comparisons");
        String left = next();
        String operator = next();
        if (operator.equals("(")) {
            throw left.equalsIgnoreCase("not")
                    ? unexpected(left)
                    : error("functions such as " + left + " are not supported");
        }
        String right = next();
        String mirrored = MIRROR.get(operator);
        if (mirrored == null) throw error("unknown operator " + operator);
        if (isProperty(left)) return new FilterExpression.Compare(left, operator, literal(right), quirks);
        if (isProperty(right)) return new FilterExpression.Compare(right, mirrored, literal(left), quirks);
        throw error("a comparison needs a property");
    }

    private static boolean isProperty(String token) {
        return NAME.matcher(token).matches()
                && !List.of("true", "false", "null").contains(token);
    }

    private static Object literal(String token) {
        try {
            int quote = token.indexOf('\'');
            if (quote >= 0 && token.endsWith("'")) {
                String body = token.substring(quote + 1, token.length() - 1);
                if (body.replace("''", "").contains("'")) throw new IllegalArgumentException();
                return switch (token.substring(0, quote)) {
                    case "" -> body.replace("''", "'");
                    case "datetime" -> RowJson.parse("Edm.DateTime", body);
                    case "guid" -> RowJson.parse("Edm.Guid", body);
                    case "X", "binary" -> HexFormat.of().parseHex(body);
                    default -> throw new IllegalArgumentException();
                };
            }
            if (INTEGER.matcher(token).matches()) {
                boolean plain = Character.isDigit(token.charAt(token.length() - 1));
                return plain ? RowJson.parse("Edm.Int32", token) : Long.valueOf(token.substring(0, token.length() - 1));
            }
            if (DECIMAL.matcher(token).matches()) return RowJson.parse("Edm.Double", token.replaceFirst("[dD]$", ""));
            if (!token.equals("true") && !token.equals("false")) throw new IllegalArgumentException();
            return Boolean.valueOf(token);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw error(token + " is not a valid literal");
        }
    }

    private boolean take(String token) {
        if (!token.equals(tokens.peek())) return false;
        tokens.remove();
        return true;
    }

    private String next() {
        if (tokens.isEmpty()) throw error("it ends too early");
        return tokens.remove();
    }

    private static ServiceError unexpected(String token) {
        String lower = token.toLowerCase(Locale.ROOT);
        boolean keyword = List.of("and", "or", "not").contains(lower) && !lower.equals(token);
        return error("unexpected " + token + (keyword ? "; operators are written in lower case" : ""));
    }

    private static ServiceError error(String problem) {
        return ServiceError.invalid("The filter is not valid: " + problem + ".").early();
    }
}
