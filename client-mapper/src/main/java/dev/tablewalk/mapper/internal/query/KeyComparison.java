package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.convert.ValueRecord;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.mapper.internal.model.KeyLayout;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.RowTest;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Translates a comparison on the first field of a key into a range of that key.
 *
 * @param key PartitionKey or RowKey
 */
record KeyComparison(String key, KeyLayout layout, Filter.Operator operator) {
    Translation translate(AttributeSpec field, Object value) {
        if (layout.fields().indexOf(field) != 0) {
            throw new IllegalArgumentException(
                    field.name() + " is a later part of the key " + layout + ", which a filter cannot look into;"
                            + " fix the earlier parts with partition(...) and with(...)");
        }
        // A bound need not be a legal key: the one that ends the prefix "www." is "www/".
        if (layout.isVerbatim() && value instanceof String) {
            return Translation.exact(Filter.compare(key, operator, value));
        }
        try {
            return Translation.exact(range(value));
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            if (value instanceof String text && ValueRecord.innermost(field.type()) == String.class) {
                return byText(text);
            }
            throw e;
        }
    }

    private Filter range(Object value) {
        KeyRange equal = layout.startingWith(List.of(value));
        if (operator == Filter.Operator.EQ) return within(equal);
        if (operator == Filter.Operator.NE) return Filter.not(within(equal));
        KeyRange from = layout.next(List.of(), (ranges, checked) -> ranges.from(checked.apply(value)));
        KeyRange until = layout.next(List.of(), (ranges, checked) -> ranges.until(checked.apply(value)));
        boolean down = layout.firstDescends();
        String edge = (down ? equal.lower() : equal.upper()).orElseThrow();
        boolean edgeIsEqual = down ? equal.includesLower() : equal.includesUpper();
        KeyRange greater = down ? KeyRange.until(edge) : edgeIsEqual ? KeyRange.after(edge) : KeyRange.from(edge);
        KeyRange notGreater = down ? KeyRange.from(edge) : edgeIsEqual ? KeyRange.through(edge) : KeyRange.until(edge);
        return within(layout.all()
                .intersect(
                        switch (operator) {
                            case GE -> from;
                            case LT -> until;
                            case GT -> greater;
                            default -> notGreater;
                        }));
    }

    private Filter within(KeyRange range) {
        return Filter.within(key, range).orElse(Translation.ANY_ROW);
    }

    /** For a text that is no key, or keys that do not sort by their text. Each row's own text then decides. */
    private Translation byText(String text) {
        Predicate<Entity> test = row -> {
            try {
                Object part = layout.decode(key.equals("RowKey") ? row.rowKey() : row.partitionKey())
                        .get(0);
                while (!(part instanceof String)) {
                    part = ValueRecord.of(part.getClass()).orElseThrow().unwrap(part);
                }
                return Translation.holds(operator, ((String) part).compareTo(text));
            } catch (IllegalArgumentException foreignKey) {
                return false;
            }
        };
        return new Translation(within(around(text)), Filter.compare(key, operator, text), new RowTest(test, Set.of()));
    }

    /** The keys that could meet the comparison, going by the text without its last character. */
    private KeyRange around(String text) {
        if (text.isEmpty() || operator == Filter.Operator.NE) return KeyRange.all();
        String start = text.substring(0, text.offsetByCodePoints(text.length(), -1));
        try {
            KeyRange from = layout.next(List.of(), (ranges, checked) -> ranges.from(checked.apply(start)));
            KeyRange prefix = layout.next(List.of(), (ranges, checked) -> ranges.prefix(checked.apply(start)));
            return operator == Filter.Operator.LT || operator == Filter.Operator.LE
                    ? prefix.upper().map(KeyRange::until).orElse(KeyRange.all())
                    : from;
        } catch (IllegalArgumentException | UnsupportedOperationException noBoundEither) {
            return KeyRange.all();
        }
    }
}
