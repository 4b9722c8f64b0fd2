package dev.tablewalk.cli.command;

import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.RowDifference;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A difference between two rows, for a person or for a program. */
final class DifferenceText {
    private static final int VALUE_WIDTH = 40;

    private DifferenceText() {}

    static String line(RowDifference difference) {
        String what = switch (difference.kind()) {
            case ONLY_IN_SOURCE -> "only in source";
            case ONLY_IN_TARGET -> "only in target";
            case REPEATED_IN_SOURCE -> "repeated in source";
            case REPEATED_IN_TARGET -> "repeated in target";
            case CHANGED ->
                difference.properties().stream()
                        .map(name ->
                                name + ": source " + value(difference.source().orElseThrow(), name) + ", target "
                                        + value(difference.target().orElseThrow(), name))
                        .collect(Collectors.joining("; "));
        };
        return Words.printable(difference.key() + " " + what);
    }

    /** What an update makes of a row. */
    static String change(Entity before, Entity after) {
        return Words.printable(before.key() + " "
                + Stream.concat(before.names().stream(), after.names().stream())
                        .distinct()
                        .filter(name -> !Objects.deepEquals(
                                before.find(name).orElse(null), after.find(name).orElse(null)))
                        .map(name -> name + ": " + value(before, name) + " -> " + value(after, name))
                        .collect(Collectors.joining("; ")));
    }

    private static String value(Entity row, String name) {
        return row.find(name)
                .map(value -> Words.type(value) + " " + TextWidth.fit(Words.value(value), VALUE_WIDTH))
                .orElse("absent");
    }

    static String json(String table, RowDifference difference) {
        Summary line = new Summary()
                .put("table", table)
                .put(
                        "kind",
                        switch (difference.kind()) {
                            case ONLY_IN_SOURCE -> "onlyInSource";
                            case ONLY_IN_TARGET -> "onlyInTarget";
                            case REPEATED_IN_SOURCE -> "repeatedInSource";
                            case REPEATED_IN_TARGET -> "repeatedInTarget";
                            case CHANGED -> "changed";
                        });
        line.put("partitionKey", difference.key().partitionKey())
                .put("rowKey", difference.key().rowKey());
        difference.source().ifPresent(row -> line.put("source", row));
        difference.target().ifPresent(row -> line.put("target", row));
        difference.properties().forEach(name -> line.append("properties", name));
        return line.json();
    }
}
