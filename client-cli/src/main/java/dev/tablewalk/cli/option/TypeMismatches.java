package dev.tablewalk.cli.option;

import dev.tablewalk.Query;
import dev.tablewalk.cli.terminal.TableLimits;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells the user when a filter compares a property with a literal of another type, which matches no row and is nearly always
 * a mistake. Thread-safe.
 */
final class TypeMismatches {
    private static final int SAMPLE_ROWS = 1000;

    private final Terminal terminal;

    /** For each property, a literal of each kind that it is compared with. It goes once the user has been told. */
    private final Map<String, List<Object>> literals = new ConcurrentHashMap<>();

    TypeMismatches(Filter filter, Terminal terminal) {
        this.terminal = terminal;
        filter.mapComparisons(comparison -> {
            if (!TableLimits.SYSTEM_PROPERTIES.contains(comparison.property())) {
                List<Object> known = literals.computeIfAbsent(comparison.property(), name -> new ArrayList<>());
                if (known.stream().noneMatch(other -> compare(other, comparison.value()))) {
                    known.add(comparison.value());
                }
            }
            return comparison;
        });
    }

    /** The service may not return such rows at all, so the first page is looked at without the filter. */
    void sample(Query<Entity> unfiltered) {
        if (literals.isEmpty()) return;
        String[] names =
                literals.keySet().stream().limit(TableLimits.MAX_PROPERTIES).toArray(String[]::new);
        unfiltered.select(names).limit(SAMPLE_ROWS).pages().iterator().next().forEach(this::check);
    }

    void check(Entity row) {
        literals.forEach((name, compared) -> {
            Object stored = row.find(name).orElse(null);
            if (stored == null
                    || compared.stream().anyMatch(literal -> compare(literal, stored))
                    || literals.remove(name) == null) {
                return;
            }
            terminal.note("Note: the types differ. The filter compares " + name + " with an "
                    + Words.type(compared.get(0)) + ", but row " + row.key() + " holds an " + Words.type(stored)
                    + ", and a value of another type meets no comparison. Write the literal as in " + example(stored)
                    + ".");
        });
    }

    private static boolean compare(Object one, Object other) {
        return one.getClass() == other.getClass() || (one instanceof Number && other instanceof Number);
    }

    private static String example(Object stored) {
        return switch (EdmType.of(stored).orElseThrow()) {
            case STRING -> "'text'";
            case BOOLEAN -> "true";
            case INT32, INT64, DOUBLE -> "5";
            case DATE_TIME -> "datetime'2024-02-29T13:05:00Z'";
            case GUID -> "guid'c9da6455-213d-42c9-9a79-3e9149a57833'";
            case BINARY -> "X'0a1b'";
        };
    }
}
