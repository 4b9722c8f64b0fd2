package dev.tablewalk.model;

import dev.tablewalk.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads OData into a typed filter: comparisons joined by not, and, or, in that order of binding. Used once. */
final class FilterParser {
    private static final Set<String> WORDS =
            Set.of("and", "or", "not", "eq", "ne", "gt", "ge", "lt", "le", "true", "false");

    /** What other languages write, and what OData wants in its place. */
    private static final Map<String, String> SYMBOLS = Map.of(
            "=", "eq", "==", "eq", "!=", "ne", "<>", "ne", ">", "gt", ">=", "ge", "<", "lt", "<=", "le", "&&", "and",
            "||", "or");

    private static final String SYMBOL_CHARACTERS = "=!<>&|";

    private record Token(String text, int start) {}

    private final String text;
    private Token token = new Token("", 0);

    private FilterParser(String text) {
        this.text = Text.requireWellFormed(text);
        advance();
    }

    static Filter parse(String text) {
        FilterParser parser = new FilterParser(text);
        if (parser.atEnd()) throw new IllegalArgumentException("The filter is empty");
        Filter filter = parser.or(0);
        if (!parser.atEnd()) throw parser.unexpected("and, or or the end");
        return filter;
    }

    private Filter or(int depth) {
        List<Filter> parts = new ArrayList<>();
        do {
            parts.add(and(depth));
        } while (take("or"));
        return Junction.of("or", parts);
    }

    private Filter and(int depth) {
        List<Filter> parts = new ArrayList<>();
        do {
            parts.add(unary(depth));
        } while (take("and"));
        return Junction.of("and", parts);
    }

    private Filter unary(int depth) {
        // A not takes two levels here, one for its parentheses, and toOData puts another pair around it.
        if (depth > 3 * Filter.MAX_DEPTH) throw error(token, "it is nested too deeply");
        if (take("not")) {
            if (!token.text.equals("(") && !token.text.equals("not")) {
                throw error(token, "put what follows not in parentheses, as in not (Pages eq 1)");
            }
            return Filter.not(unary(depth + 1));
        }
        Token opening = token;
        if (!take("(")) return comparison();
        Filter inner = or(depth + 1);
        if (take(")")) return inner;
        throw atEnd()
                ? error(opening, "this parenthesis is not closed")
                : unexpected("and, or or a closing parenthesis");
    }

    private Filter comparison() {
        Token left = operand("a property");
        if (token.text.equals("(")) {
            throw error(
                    left,
                    left.text.equalsIgnoreCase("startswith")
                            ? "the service has no function startswith; write Name ge 'ab' and Name lt 'ac', or use Filter.startsWith"
                            : "the service has no functions, such as " + Text.quote(left.text));
        }
        Filter.Operator operator = operator();
        Token right = operand("a value");
        boolean swapped = !isName(left) && isName(right);
        Token name = swapped ? right : left;
        Token value = swapped ? left : right;
        if (!isName(name)) {
            throw error(name, Text.quote(name.text) + " is not the name of a property, which takes no quotes");
        }
        try {
            Filter comparison = Filter.compare(
                    name.text, swapped ? mirror(operator) : operator, LiteralParser.parse(name.text, value.text));
            comparison.toOData();
            return comparison;
        } catch (IllegalArgumentException e) {
            throw error(value, String.valueOf(e.getMessage()));
        }
    }

    private Token operand(String expected) {
        Token operand = token;
        String lower = operand.text.toLowerCase(Locale.ROOT);
        if (atEnd() || "()".contains(operand.text) || isSymbol(operand.text.charAt(0))) throw unexpected(expected);
        if (WORDS.contains(lower)
                && !lower.equals(operand.text)
                && (lower.equals("not") || expected.equals("a value"))) {
            throw unexpected(expected);
        }
        advance();
        return operand;
    }

    private Filter.Operator operator() {
        for (Filter.Operator operator : Filter.Operator.values()) {
            if (take(operator.name().toLowerCase(Locale.ROOT))) return operator;
        }
        throw unexpected("one of eq, ne, gt, ge, lt and le");
    }

    private static Filter.Operator mirror(Filter.Operator operator) {
        return switch (operator) {
            case EQ, NE -> operator;
            case GT -> Filter.Operator.LT;
            case GE -> Filter.Operator.LE;
            case LT -> Filter.Operator.GT;
            case LE -> Filter.Operator.GE;
        };
    }

    private static boolean isName(Token token) {
        return Text.isIdentifier(token.text)
                && !List.of("true", "false", "null").contains(token.text);
    }

    private boolean atEnd() {
        return token.text.isEmpty();
    }

    private boolean take(String expected) {
        if (!token.text.equals(expected)) return false;
        advance();
        return true;
    }

    private void advance() {
        int start = token.start + token.text.length();
        while (start < text.length() && isSpace(text.charAt(start))) start++;
        int end = start;
        if (start < text.length() && isParenthesis(text.charAt(start))) {
            end++;
        } else if (start < text.length() && isSymbol(text.charAt(start))) {
            while (end < text.length() && isSymbol(text.charAt(end))) end++;
        } else {
            end = endOfWord(start);
        }
        token = new Token(text.substring(start, end), start);
    }

    private int endOfWord(int start) {
        boolean quoted = false;
        int end = start;
        for (; end < text.length(); end++) {
            char c = text.charAt(end);
            if (!quoted && (isSpace(c) || isParenthesis(c) || isSymbol(c))) break;
            if (c == '\'') quoted = !quoted;
        }
        if (quoted) {
            throw error(
                    new Token("", start),
                    "a quote is not closed; within a text, write a quote twice, as in 'o''clock'");
        }
        return end;
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private static boolean isParenthesis(char c) {
        return c == '(' || c == ')';
    }

    private static boolean isSymbol(char c) {
        return SYMBOL_CHARACTERS.indexOf(c) >= 0;
    }

    private IllegalArgumentException unexpected(String expected) {
        String lower = token.text.toLowerCase(Locale.ROOT);
        if (atEnd()) return error(token, "it ends where " + expected + " should follow");
        if (SYMBOLS.containsKey(lower)) {
            return error(token, "write " + SYMBOLS.get(lower) + " in place of " + token.text);
        }
        if (WORDS.contains(lower) && !lower.equals(token.text)) {
            return error(token, "write " + token.text + " in lower case, as " + lower);
        }
        if (lower.equals("in")) {
            return error(token, "the service has no in; join comparisons with or, or use Filter.in");
        }
        return error(token, "expected " + expected + ", but found " + Text.quote(token.text));
    }

    private IllegalArgumentException error(Token at, String problem) {
        return new IllegalArgumentException("Cannot read the filter at character " + (at.start + 1) + ": " + problem);
    }
}
