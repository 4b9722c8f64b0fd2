package dev.tablewalk.transfer.internal.reshape;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes rows from columns: it gives each value its type, each column its name, and the row its keys. Not thread-safe. */
public final class RowAssembler {

    private final RowShape shape;
    private final Map<String, UnaryOperator<Object>> typing;
    private final CellParser parser;
    private final ZoneId zone;

    /** The column being worked on, for a reject. */
    private String column = "";

    private boolean numbersLines;
    private @Nullable Long number;

    /** {@code typing} has, for each column that is to get a type, what gives a value that type. */
    public RowAssembler(
            RowShape shape, Map<String, UnaryOperator<Object>> typing, CellSettings settings, Notices notices) {
        this.shape = shape;
        this.typing = typing;

        parser = new CellParser(settings, false, notices);
        zone = requireNonNullElse(settings.zone(), ZoneOffset.UTC);
    }

    /** Makes {@code {line}} in a template stand for each record's number. */
    public void numberLines() {
        numbersLines = true;
    }

    public ParsedRow assemble(FileRecord record) {
        if (!(record instanceof FileRecord.Columns columns)) return (ParsedRow) record;
        try {
            number = numbersLines ? columns.number() : null;
            Entity row = entity(columns.values(), columns.checked());
            if (shape.changesKeys() && !keepsItsKeys(row, columns.values())) requireNoCopies(row, columns.values());
            return new ParsedRow.Good(record.line(), row);
        } catch (IllegalArgumentException e) {
            return new ParsedRow.Bad(
                    record.line(), column, JobProblem.ofRow(e), columns.source().get());
        }
    }

    /** In a file, the copies that a mapped class keeps lie apart from their rows, so they cannot follow them to new keys. */
    private static void requireNoCopies(Entity row, Map<String, Object> old) {
        if (FileRecord.Untyped.unwrap(old.getOrDefault("RowKey", 0)) instanceof String key && CopyRows.isCopy(key)) {
            throw new IllegalArgumentException("it is a mapped class's copy of another row, and takes no new keys");
        }
        if (row.has(CopyRows.PROPERTY)) {
            throw new IllegalArgumentException(
                    "its copies cannot follow it to its new keys. Import the file as it is and copy that table, or leave out the column "
                            + CopyRows.PROPERTY);
        }
    }

    /** The same for a table's row. It throws if that cannot take the shape. */
    public Entity reshape(Entity row) {
        Map<String, Object> values = new LinkedHashMap<>(row.properties());
        values.put("PartitionKey", row.partitionKey());
        values.put("RowKey", row.rowKey());
        row.timestamp().ifPresent(time -> values.put("Timestamp", time));
        try {
            return entity(values, false);
        } catch (IllegalArgumentException e) {
            throw new JobProblem(
                    e instanceof JobProblem problem && problem.reason() == Reason.ENCRYPTED_ROWS
                            ? problem.reason()
                            : Reason.BAD_ROW,
                    "Row " + row.key() + " cannot take its new shape: " + e.getMessage(),
                    e);
        }
    }

    private Entity entity(Map<String, Object> values, boolean checked) {
        Entity.Builder row = Entity.builder(key("PartitionKey", values), key("RowKey", values));
        if (!checked) row.unchecked();
        boolean renamed = false;
        for (Map.Entry<String, Object> value : values.entrySet()) {
            column = value.getKey();
            String name = shape.renames().getOrDefault(column, column);
            if (Limits.SYSTEM_PROPERTIES.contains(name)) continue;
            if (shape.ignored().contains(column)) continue;
            if (!name.equals(column)
                    && values.containsKey(name)
                    && !shape.renames().containsKey(name)
                    && !shape.ignored().contains(name)) {
                throw new IllegalArgumentException(
                        Display.quote(column) + " cannot be renamed, since the row has a " + name + " too");
            }

            Object typed =
                    column.equals("Timestamp") ? inType(EdmType.DATE_TIME, value.getValue()) : typed(value.getValue());
            renamed |= !name.equals(column) && ClientEncryption.covers(column, typed);
            row.set(name, typed instanceof Instant time ? Texts.cutTime(time) : typed);
        }
        column = "";
        Entity entity = row.build();
        if (values.containsKey(ClientEncryption.METADATA) && (renamed || !keepsItsKeys(entity, values))) {
            throw ClientEncryption.refusal();
        }
        return entity;
    }

    private static boolean keepsItsKeys(Entity row, Map<String, Object> old) {
        return row.partitionKey().equals(FileRecord.Untyped.unwrap(old.getOrDefault("PartitionKey", 0)))
                && row.rowKey().equals(FileRecord.Untyped.unwrap(old.getOrDefault("RowKey", 0)));
    }

    private Object typed(Object value) {
        UnaryOperator<Object> typer = typing.get(column);
        Object typed = typer == null ? value : typer.apply(value);
        return typed instanceof FileRecord.BinaryText cell
                ? parser.parse(EdmType.BINARY, cell.text())
                : FileRecord.Untyped.unwrap(typed);
    }

    private String key(String key, Map<String, Object> values) {
        KeyTemplate template = shape.template(key);
        if (template != null) {
            return template.render((name, type) -> inType(type, required(shape.sourceOf(name), key, values)), zone);
        }
        String source = shape.beforeRename(key);
        Object cell = required(source, key, values);
        Object value = cell instanceof FileRecord.BinaryText ? typed(cell) : FileRecord.Untyped.unwrap(cell);
        if (!(value instanceof String) && source.equals(key)) {
            throw new JobProblem(
                    Reason.KEY_NOT_TEXT, "the " + key + " is " + Display.value(value) + ", but a key is text");
        }
        return RowReader.requireLegalKey(Display.value(value));
    }

    private Object required(String name, String key, Map<String, Object> values) {
        column = name;
        Object value = values.get(name);
        if (value != null) return value;
        if (number != null && name.equals(RowShape.LINE)) return number;
        if (name.equals(key)) throw new JobProblem(Reason.NO_KEYS, "the row has no " + key);
        throw new IllegalArgumentException(
                "the " + key + " is made from " + Display.quote(name) + ", which the row does not have");
    }

    /** Text is taken as the file spells it, whatever type its column gets. */
    private Object inType(EdmType type, Object value) {
        if (type == EdmType.STRING) {
            return Display.value(
                    value instanceof FileRecord.BinaryText ? typed(value) : FileRecord.Untyped.unwrap(value));
        }
        Object typed = typed(value);
        return typed instanceof String text ? parser.parse(type, text) : ValueCast.to(type, typed, parser);
    }
}
