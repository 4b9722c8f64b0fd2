package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.TableLimits;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Looks for properties with mixed types, and for rows within a fifth of a limit. */
final class ValueSurvey {
    private static final int MAX_NAMES = 5000;
    private static final double NEAR = 0.8;

    /** How many rows, and one of them. */
    private static final class Tally {
        final String example;
        long count;

        Tally(String example) {
            this.example = example;
        }
    }

    private final Map<String, Map<String, Tally>> types = new TreeMap<>();
    private final Map<String, Tally> nearLimits = new TreeMap<>();

    void add(Entity row) {
        Set<String> near = new HashSet<>();
        row.forEach((name, value) -> {
            if (types.size() < MAX_NAMES || types.containsKey(name)) {
                count(types.computeIfAbsent(name, unused -> new TreeMap<>()), Words.type(value), row);
            }
            int bytes = value instanceof String text
                    ? 2 * text.length()
                    : value instanceof byte[] binary ? binary.length : 0;
            if (bytes > NEAR * TableLimits.MAX_VALUE_BYTES) near.add("64 KiB for a value");
        });
        if (row.size() > NEAR * TableLimits.MAX_ENTITY_BYTES) near.add("1 MiB for a row");
        if (row.names().size() > NEAR * TableLimits.MAX_PROPERTIES) near.add("252 properties");
        if (Math.max(row.partitionKey().length(), row.rowKey().length()) > NEAR * TableLimits.SAFE_KEY_LENGTH) {
            near.add("512 characters for a key");
        }
        near.forEach(limit -> count(nearLimits, limit, row));
    }

    private static void count(Map<String, Tally> tallies, String what, Entity row) {
        tallies.computeIfAbsent(what, unused -> new Tally(row.key().toString())).count++;
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        types.forEach((name, tallies) -> {
            if (tallies.size() == 1) return;
            String evidence = tallies.entrySet().stream()
                    .map(type -> type.getKey() + " in " + describe(type.getValue()))
                    .collect(Collectors.joining("; "));
            findings.add(new Finding(
                    "Mixed types in " + name,
                    evidence + ". A filter matches one type alone.",
                    "Give all of them one type. A value that would change is reported and left.",
                    "update",
                    List.of("--cast", name + "=" + bestType(tallies).substring("Edm.".length()))));
        });
        nearLimits.forEach((limit, tally) -> findings.add(new Finding(
                "Near the limit of " + limit,
                "Over 80% of it in " + describe(tally) + ".",
                limit.endsWith("key")
                        ? "Key these rows by a hash, and keep the text in a property."
                        : "Move the large part to a blob, or split the row.")));
        return findings;
    }

    /** The widest if all are numbers, and else the commonest. */
    private static String bestType(Map<String, Tally> tallies) {
        List<String> numbers = List.of("Edm.Double", "Edm.Int64", "Edm.Int32");
        if (numbers.containsAll(tallies.keySet())) {
            return numbers.stream().filter(tallies::containsKey).findFirst().orElseThrow();
        }
        return Collections.max(tallies.entrySet(), Comparator.comparingLong(type -> type.getValue().count))
                .getKey();
    }

    private static String describe(Tally tally) {
        return Words.rows(tally.count) + ", like " + tally.example;
    }
}
