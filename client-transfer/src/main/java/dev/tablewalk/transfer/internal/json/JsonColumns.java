package dev.tablewalk.transfer.internal.json;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.cells.LostValues;
import dev.tablewalk.transfer.internal.io.Bookkeeping;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a JSON object into columns, whichever tool wrote it, and leaves out that tool's bookkeeping. */
final class JsonColumns {
    private static final String ANNOTATION = "@odata.type";
    /** The SDKs for JavaScript and Java spell the service's own columns in this way. */
    private static final Map<String, String> CAMEL_CASE = Map.of("partitionKey", "PartitionKey", "rowKey", "RowKey");
    /** The SDKs for .NET and Java keep a row's properties in one of these. */
    private static final List<String> BAGS = List.of("Properties", "properties");

    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d.{0,16}");

    private final CellSettings settings;
    private final ColumnNames names;
    private final Notices notices;
    private final Bookkeeping bookkeeping;
    private final JsonValues values;

    JsonColumns(CellSettings settings, ColumnNames names, Notices notices) {
        this.settings = settings;
        this.names = names;
        this.notices = notices;
        bookkeeping = new Bookkeeping(notices);
        values = new JsonValues(notices);
    }

    /** Whether a row that the service's own rules can read has anything that another tool may have added. */
    static boolean mayHaveBookkeeping(Entity row, String json) {
        return row.names().stream().anyMatch(name -> Bookkeeping.mayBe(name) || name.equals("timestamp"))
                || json.contains("\\/Date(")
                || json.contains("\"System.")
                || json.contains("\"[object");
    }

    /** {@code exported} says that an export wrote the record, so that all in it is data and has its type. */
    FileRecord read(long line, long number, String json, Map<String, Object> object, boolean exported, String list) {
        Map<String, Object> members = exported ? object : withoutBookkeeping(flattened(object));
        Map<String, Object> columns = new LinkedHashMap<>();
        // Windows PowerShell alone puts two spaces after a colon.
        boolean powerShell = !exported
                && (json.contains("\\/Date(")
                        || json.contains("Key\":  ")
                        || object.containsKey("TableTimestamp")
                        || object.containsKey("Etag"));
        for (Map.Entry<String, Object> member : members.entrySet()) {
            String name = member.getKey();
            if (name.contains("@odata.") || name.startsWith("odata.")) continue;
            boolean own = Limits.SYSTEM_PROPERTIES.contains(name);
            if (!own && member.getValue() instanceof String text && settings.isNull(text)) continue;
            if (names.ignored().contains(name) && !names.forKeys().contains(name)) {
                columns.put(name, "");
                continue;
            }
            try {
                Object value = value(name, member.getValue(), members.get(name + ANNOTATION), powerShell, exported);
                if (value != null) columns.put(name, exported ? FileRecord.Untyped.unwrap(value) : value);
                if (!exported && !own && value instanceof FileRecord.Untyped bare) noteTimeAsText(name, bare.value());
            } catch (IllegalArgumentException e) {
                // The Timestamp is never sent, so it may be anything.
                if (name.equals("Timestamp")) continue;
                JobProblem problem = JobProblem.ofRow(e);
                return new ParsedRow.Bad(
                        line,
                        name,
                        new JobProblem(problem.reason(), Display.quote(name) + ": " + problem.getMessage(), e),
                        json);
            }
        }
        names.ignored().stream().filter(object::containsKey).forEach(name -> columns.putIfAbsent(name, ""));
        return new FileRecord.Columns(
                line, number, columns, () -> json, false, exported ? FileRecord.Doubt.NONE : doubt(object, list));
    }

    private @Nullable Object value(
            String name, Object json, @Nullable Object annotation, boolean powerShell, boolean exported) {
        EdmType given = settings.typeOf(name, names).orElse(null);
        if (given == EdmType.BINARY
                && json instanceof List<?> numbers
                && numbers.stream().allMatch(Integer.class::isInstance)) return JsonValues.bytes(numbers);
        Object value = values.read(json, annotation, powerShell);
        if (exported
                || given == EdmType.STRING
                || !(value instanceof FileRecord.Untyped bare && bare.value() instanceof String text)) return value;
        LostValues.requireValue(text);
        return given == EdmType.BINARY && settings.binaryFormat() == null
                ? new FileRecord.BinaryText(text, false)
                : value;
    }

    /** The service says every type. The Azure CLI keeps the kinds of numbers apart. It and the tools for .NET write bytes as bare Base64. */
    private static FileRecord.Doubt doubt(Map<String, Object> object, String list) {
        if (object.containsKey("odata.etag")) return FileRecord.Doubt.NONE;
        if (!object.containsKey("PartitionKey")) return FileRecord.Doubt.NUMBERS;
        if (list.equals("items") || object.containsKey("etag")) return FileRecord.Doubt.BYTES;
        return object.containsKey("ETag") ? FileRecord.Doubt.BOTH : FileRecord.Doubt.NUMBERS;
    }

    private static Map<String, Object> flattened(Map<String, Object> object) {
        Map<String, Object> members = new LinkedHashMap<>(object);
        for (String bag : BAGS) {
            boolean ofAnSdk = object.keySet().stream()
                    .allMatch(name -> name.equals(bag) || name.matches("(?i)partitionKey|rowKey|timestamp|etag"));
            if (ofAnSdk && object.size() > 2 && object.get(bag) instanceof Map<?, ?> properties) {
                members.remove(bag);
                properties.forEach((name, value) -> members.put(name.toString(), value));
                // Java's SDK has the service's own columns in both places.
                if (properties.containsKey("PartitionKey")) {
                    members.keySet().removeIf(name -> object.containsKey(name) && !properties.containsKey(name));
                }
            }
        }
        return members;
    }

    private Map<String, Object> withoutBookkeeping(Map<String, Object> members) {
        boolean camelCase = CAMEL_CASE.keySet().stream().allMatch(members::containsKey)
                && CAMEL_CASE.values().stream().noneMatch(members::containsKey);
        Map<String, Object> kept = new LinkedHashMap<>();
        members.forEach((name, value) -> {
            boolean declared = names.renames().containsKey(name) || members.containsKey(name + ANNOTATION);
            if (declared || name.equals("odata.etag")) {
                kept.put(name, value);
            } else if (camelCase && CAMEL_CASE.containsKey(name)) {
                kept.put(CAMEL_CASE.get(name), value);
            } else if (name.equals("timestamp") && camelCase && !members.containsKey("Timestamp")) {
                bookkeeping.ignored(name, "Timestamp");
                kept.put("Timestamp", value);
            } else if (name.equals("timestamp")) {
                bookkeeping.kept(name, "the service's own is called Timestamp in this file");
                kept.put(name, value);
            } else if (!name.equals(".metadata") && !(Bookkeeping.mayBe(name) && bookkeeping.drops(name, value))) {
                kept.put(name, value);
            }
        });
        return kept;
    }

    /** Several tools write a DateTime as bare text, and nothing in the file tells that from a String. */
    private void noteTimeAsText(String name, Object value) {
        boolean typed = settings.inferTypes()
                || settings.types().containsKey(name)
                || settings.types().containsKey(names.renames().getOrDefault(name, name));
        if (!typed
                && value instanceof String text
                && (TIME.matcher(text).matches() || CellParser.infer(text) instanceof UUID)) {
            notices.tell(
                    Reason.TYPE_NOT_NAMED,
                    name,
                    () -> "the column " + name + " has no type in the file, so " + Display.quote(text)
                            + " is imported as a String");
        }
    }
}
