package dev.tablewalk.model;

import dev.tablewalk.internal.text.Text;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The caller's own OData. */
final class RawFilter extends Filter {
    private static final Set<String> OPERATORS = Set.of("eq", "ne", "gt", "ge", "lt", "le");

    final String text;
    final int comparisons;

    RawFilter(String odata) {
        text = Text.requireWellFormed(odata.strip());
        StringBuilder unquoted = new StringBuilder();
        boolean quoted = false;
        int depth = 0;
        for (int i = 0; i < text.length() && depth >= 0; i++) {
            char c = text.charAt(i);
            if (c == '\'') {
                quoted = !quoted;
            } else if (!quoted && (c == '(' || c == ')')) {
                depth += c == '(' ? 1 : -1;
            } else if (!quoted) {
                unquoted.append(c);
            }
        }
        if (text.isEmpty() || quoted || depth != 0) {
            throw new IllegalArgumentException("The filter " + Text.quote(text)
                    + (text.isEmpty() ? " is empty" : quoted ? " has an unclosed quote" : " has unpaired parentheses"));
        }
        comparisons = (int) Stream.of(unquoted.toString().split("\\s+"))
                .filter(OPERATORS::contains)
                .count();
    }

    @Override
    public boolean matches(Entity row) {
        throw new IllegalStateException(
                "Only the service can evaluate the raw filter " + Text.quote(text) + "; use Filter.parse");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RawFilter that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
