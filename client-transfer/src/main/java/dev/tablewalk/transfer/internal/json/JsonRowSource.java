package dev.tablewalk.transfer.internal.json;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON Lines; also a JSON array, objects printed over several lines, and the lists that the service and its tools print. */
public final class JsonRowSource implements RowSource {
    /** Files that were joined end to end have a byte-order mark on later lines too. */
    private static final Pattern MARK_OR_COMMA = Pattern.compile("^\ufeff|,\\s*$");
    /** No other tool has an annotated Timestamp without {@code odata.etag}, or a wrapped value, beside it. */
    private static final Pattern EXPORTED = Pattern.compile("\"Timestamp@odata\\.type\": ?\"Edm\\.DateTime\"");

    private final BufferedReader in;
    /** Null if each line is a record, so that a bad one cannot spoil the next. */
    private final @Nullable JsonObjects objects;

    private final JsonColumns columns;
    /** Whether the rows are wanted as the file has them, so that most need not be taken apart. */
    private final boolean asTheyAre;

    private final boolean startsAsExport;
    private long line;
    private long count;

    public JsonRowSource(TextFile file, CellSettings settings, ColumnNames names, boolean reshaped, Notices notices)
            throws IOException {
        in = file.text();
        String start = file.start();
        JsonObjects cutter = new JsonObjects(file, names.forKeys(), notices);
        objects = start.matches("(?s)(\\[|\\{[ \\t]*[\\r\\n]).*") || cutter.startsWithList() ? cutter : null;
        if (objects == null) file.requireShortLines();
        startsAsExport = start.isEmpty() || isExported(start);
        columns = new JsonColumns(settings, names, notices);
        asTheyAre = !reshaped
                && settings.types().isEmpty()
                && !settings.inferTypes()
                && settings.nulls().isEmpty();
    }

    @Override
    public boolean needsSurvey() {
        return !startsAsExport;
    }

    @Override
    public @Nullable FileRecord next() throws IOException {
        if (objects != null) {
            JsonObjects.Found object = objects.next();
            return object == null ? null : parse(object.line(), ++count, object.text(), object.list());
        }
        for (String text = in.readLine(); text != null; text = in.readLine()) {
            line++;
            if (!text.isBlank()) {
                return parse(line, line, MARK_OR_COMMA.matcher(text).replaceFirst(""), "");
            }
        }
        return null;
    }

    private FileRecord parse(long at, long number, String json, String list) {
        ParsedRow plain = asTheyAre ? byTheServicesRules(at, json) : null;
        if (plain instanceof ParsedRow.Good good && !JsonColumns.mayHaveBookkeeping(good.entity(), json)) return plain;

        boolean exported = isExported(json);
        if (plain != null && exported) return plain;

        Optional<Map<String, Object>> object = JsonTree.read(json);
        if (object.isPresent()) return columns.read(at, number, json, object.get(), exported, list);

        ParsedRow refused = plain != null ? plain : byTheServicesRules(at, json);
        return refused instanceof ParsedRow.Bad
                ? refused
                : new ParsedRow.Bad(at, "", new JobProblem(Reason.BAD_ROW, "not valid JSON"), json);
    }

    private static boolean isExported(String json) {
        return EXPORTED.matcher(json).find() && !json.contains("\"odata.etag\"");
    }

    private static ParsedRow byTheServicesRules(long line, String json) {
        String column = "";
        try {
            Entity entity = EntityJson.read(json);
            column = "PartitionKey";
            RowReader.requireLegalKey(entity.partitionKey());
            column = "RowKey";
            RowReader.requireLegalKey(entity.rowKey());
            return new ParsedRow.Good(line, entity);
        } catch (EntityDataException e) {
            return new ParsedRow.Bad(line, e.property(), JobProblem.ofRow(e), json);
        } catch (IllegalArgumentException e) {
            return new ParsedRow.Bad(line, column, JobProblem.ofRow(e), json);
        }
    }
}
