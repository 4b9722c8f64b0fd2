package dev.tablewalk.cli;

import dev.tablewalk.EntityJson;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON Lines; also a JSON array, or objects printed over several lines. */
final class JsonReader implements RowReader {
    private static final Pattern MARK_OR_COMMA = Pattern.compile("^\ufeff|,\\s*$");

    private final TextFile file;
    private final BufferedReader in;
    /** Whether each line is a record, so that a bad one cannot spoil the next. */
    private final boolean byLines;

    private boolean inArray;
    private long line = 1;

    JsonReader(TextFile file) throws IOException {
        this.file = file;
        in = file.text;
        char[] start = new char[4096];
        in.mark(start.length);
        String text = new String(start, 0, Math.max(0, in.read(start))).stripLeading();
        in.reset();
        byLines = !text.matches("(?s)(\\[|\\{[ \\t]*[\\r\\n]).*");
    }

    @Override
    public @Nullable Parsed next() throws IOException {
        if (!byLines) return nextObject();
        for (String text = in.readLine(); text != null; text = in.readLine()) {
            line++;
            if (!text.isBlank()) {
                return parse(line - 1, MARK_OR_COMMA.matcher(text).replaceFirst(""));
            }
        }
        return null;
    }

    private @Nullable Parsed nextObject() throws IOException {
        int c = read();
        for (; c != '{'; c = read()) {
            if (c < 0 && !inArray) return null;
            if (c == (inArray ? ']' : '[')) {
                inArray = !inArray;
            } else if (c < 0 || (c != ',' && !Character.isWhitespace(c))) {
                throw broken(line, c < 0 ? "the array is not closed; is the file cut short?" : "expected an object");
            }
        }
        long first = line;
        StringBuilder text = new StringBuilder("{");
        boolean quoted = false;
        boolean escaped = false;
        for (int depth = 1; depth > 0; ) {
            c = read();
            if (c < 0) throw broken(first, "the object is not closed; is the file cut short?");
            if (text.append((char) c).length() > TextFile.MAX_RECORD_CHARS) throw file.tooLong(first);
            if (c == '"' && !escaped) {
                quoted = !quoted;
            } else if (!quoted && (c == '{' || c == '}')) {
                depth += c == '{' ? 1 : -1;
            }
            escaped = quoted && c == '\\' && !escaped;
        }
        return parse(first, text.toString());
    }

    private int read() throws IOException {
        int c = in.read();
        if (c == '\n') line++;
        return c;
    }

    private IllegalArgumentException broken(long at, String problem) {
        return new IllegalArgumentException(file.path + ", line " + at + ": " + problem);
    }

    private static Parsed parse(long line, String json) {
        String column = "";
        try {
            Entity entity = EntityJson.read(json);
            column = "PartitionKey";
            Keys.requireLegal(entity.partitionKey());
            column = "RowKey";
            Keys.requireLegal(entity.rowKey());
            return Parsed.good(line, entity);
        } catch (EntityDataException e) {
            return Parsed.bad(line, e.property(), e.getMessage(), json);
        } catch (IllegalArgumentException e) {
            return Parsed.bad(line, column, e.getMessage(), json);
        }
    }
}
