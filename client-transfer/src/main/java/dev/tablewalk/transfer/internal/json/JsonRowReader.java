package dev.tablewalk.transfer.internal.json;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON Lines; also a JSON array, or objects printed over several lines. */
public final class JsonRowReader implements RowReader {
    /** Files that were joined end to end have a byte-order mark on later lines too. */
    private static final Pattern MARK_OR_COMMA = Pattern.compile("^\ufeff|,\\s*$");

    private final BufferedReader in;

    /** Null if each line is a record, so that a bad one cannot spoil the next. */
    private final @Nullable JsonObjects objects;

    private long line;

    public JsonRowReader(TextFile file) throws IOException {
        in = file.text();
        char[] start = new char[4096];
        in.mark(start.length);
        String text = new String(start, 0, Math.max(0, in.read(start))).stripLeading();
        in.reset();
        objects = text.matches("(?s)(\\[|\\{[ \\t]*[\\r\\n]).*") ? new JsonObjects(file) : null;
    }

    @Override
    public @Nullable ParsedRow next() throws IOException {
        if (objects != null) {
            JsonObjects.Found object = objects.next();
            return object == null ? null : parse(object.line(), object.text());
        }
        for (String text = in.readLine(); text != null; text = in.readLine()) {
            line++;
            if (!text.isBlank()) return parse(line, MARK_OR_COMMA.matcher(text).replaceFirst(""));
        }
        return null;
    }

    private static ParsedRow parse(long line, String json) {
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
