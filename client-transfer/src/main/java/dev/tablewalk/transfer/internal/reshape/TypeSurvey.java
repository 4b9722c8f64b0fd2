package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settles one type for each column whose type a file does not name, from all of its values. Not thread-safe. */
public final class TypeSurvey {
    private final CellSettings settings;
    private final boolean json;
    private final Set<String> given;
    private final Map<String, ColumnEvidence> columns = new LinkedHashMap<>();

    /** {@code given} are the columns that the user has given a type. */
    public TypeSurvey(CellSettings settings, boolean json, Set<String> given) {
        this.settings = settings;
        this.json = json;
        this.given = given;
    }

    public void add(FileRecord.Columns record) {
        record.values().forEach((name, value) -> {
            if (value instanceof FileRecord.Untyped bare
                    && !given.contains(name)
                    && !Limits.SYSTEM_PROPERTIES.contains(name)) {
                columns.computeIfAbsent(name, unused -> new ColumnEvidence(settings))
                        .add(bare.value(), record.line(), json);
            }
        });
    }

    /**
     * For each column, what gives a value its type. It tells of the schema, and throws if a column could mean two things.
     *
     * @param semicolons whether the file is of a kind in which a point may group thousands
     */
    public Map<String, UnaryOperator<Object>> settle(boolean semicolons, Notices notices) {
        Map<String, UnaryOperator<Object>> typing = new HashMap<>();
        StringJoiner schema = new StringJoiner(", ", "the inferred types are ", "");
        Set<Integer> marks = habits(column -> column.numbers);
        Set<Integer> orders = habits(column -> column.times);
        columns.forEach((name, column) -> {
            EdmType type = EdmType.STRING;
            CellSettings reading = settings;
            if (!column.hasValues()) return;
            if (!column.others.types.isEmpty()) {
                type = column.others.types.get(0);
            } else if (column.anyDigit
                    && !ColumnEvidence.possible(column.numbers).isEmpty()) {
                String twoWays = column.twoNumbers;
                // Where nothing in the file points to decimal commas, 1.234 has a decimal point.
                boolean plain = twoWays != null && !twoWays.contains(",") && !semicolons && marks.isEmpty();
                int mark = choose(column.numbers, plain ? null : twoWays, marks, name, Reason.AMBIGUOUS_NUMBER);
                type = column.numbers.get(mark).types.get(0);
                reading = settings.withDecimalMark(
                        List.of(CellSettings.DecimalMark.values()).get(mark));
            } else if (!ColumnEvidence.possible(column.times).isEmpty()) {
                type = EdmType.DATE_TIME;
                reading = settings.withDateOrder(List.of(CellSettings.DateOrder.values())
                        .get(choose(column.times, column.twoTimes, orders, name, Reason.AMBIGUOUS_DATE)));
            }
            typing.put(name, typer(type, new CellParser(reading, false, notices)));
            schema.add(name + "=" + type.toString().substring("Edm.".length())
                    + (column.spoiler == null ? "" : " (" + column.spoiler + ")"));
        });
        notices.tell(
                Reason.TYPES_INFERRED,
                typing.isEmpty() ? "no column is without a type, so none was inferred" : schema.toString());
        return typing;
    }

    /** The readings that some column has shown to be the file's, by ruling out the other. */
    private Set<Integer> habits(Function<ColumnEvidence, List<ColumnEvidence.Reading>> readings) {
        return columns.values().stream()
                .map(readings)
                .filter(both -> ColumnEvidence.possible(both).size() == 1)
                .map(both -> both.get(0).types.isEmpty() ? 1 : 0)
                .collect(Collectors.toSet());
    }

    private static int choose(
            List<ColumnEvidence.Reading> readings,
            @Nullable String twoWays,
            Set<Integer> habits,
            String name,
            Reason reason) {
        if (twoWays == null || ColumnEvidence.possible(readings).size() == 1) {
            return readings.get(0).types.isEmpty() ? 1 : 0;
        }
        if (habits.size() == 1) return habits.iterator().next();
        throw new JobProblem(
                reason,
                "The column " + name + " has " + Display.quote(twoWays) + ", which may have "
                        + (reason == Reason.AMBIGUOUS_DATE
                                ? "the day or the month first"
                                : "a decimal mark or a thousands mark")
                        + ", and no other value settles it");
    }

    private static UnaryOperator<Object> typer(EdmType type, CellParser parser) {
        return value -> value instanceof FileRecord.Untyped bare
                ? parser.parse(type, bare.value().toString())
                : value;
    }
}
