package dev.tablewalk.transfer.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into the texts of its objects, which stand in arrays or one after another. Jackson finds where each object
 * ends. Commas between objects may be missing or doubled, as they are in files that people have edited.
 */
final class JsonObjects {
    /** It only measures, so the limits are left to the parser that reads the row and can reject it alone. */
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(TextFile.MAX_RECORD_CHARS)
                    .maxNumberLength(TextFile.MAX_RECORD_CHARS)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final Pattern MARKER = Pattern.compile("(?i)\"nextpartitionkey\"\\s*:\\s*\"");

    private static final Pattern ANOTHER_LIST = Pattern.compile(":\\s*+\\[\\s*+\\{");

    /** The names under which the service, the Azure CLI and the older Node SDK list their rows. */
    private static final Set<String> USUAL_LISTS = Set.of("value", "items", "entries");

    /** {@code list} is the name of the list that holds it, or empty. */
    record Found(long line, String text, String list) {}

    /** A member that holds rows, and how many characters of its object come before the first. */
    private record RowList(String name, int start) {}

    private final TextFile file;
    private final BufferedReader in;
    private final Notices notices;
    private boolean inArray;
    /** Whether the array lies in an object, as in a reply of the service. */
    private boolean inReply;
    /** Whether the last such object said that more rows follow. */
    private boolean hasMarker;

    private long line = 1;
    private String list = "";
    private final List<String> keyColumns;

    JsonObjects(TextFile file, List<String> keyColumns, Notices notices) {
        this.keyColumns = keyColumns;
        this.notices = notices;
        this.file = file;
        in = file.text();
    }

    /** The next object, or null after the last. */
    @Nullable
    Found next() throws IOException {
        if (!skipToObject()) {
            if (hasMarker) {
                notices.tell(
                        Reason.FIRST_PAGE_ONLY,
                        file.name() + " ends with a marker for a next page, so it holds only part of its table");
            }
            return null;
        }
        return new Found(line, take(length()), inReply ? list : "");
    }

    /** Stops before an opening brace, and marks the place. */
    private boolean skipToObject() throws IOException {
        while (true) {
            file.markRecord();
            int c = in.read();
            if (c == '{' && (inArray || !enterReply())) return true;
            if (c == '{') continue;
            if (c == '\n') line++;
            if (c < 0 && !inArray) return false;
            if (c == (inArray ? ']' : '[')) {
                inArray = !inArray;
                if (inReply && !inArray) leaveReply();
            } else if (c < 0 || (c != ',' && !Character.isWhitespace(c))) {
                throw broken(c < 0 ? "the array is not closed; is the file cut short?" : "expected an object");
            }
        }
    }

    /** If the marked object wraps a list of rows, moves into that list. */
    private boolean enterReply() throws IOException {
        RowList rows = findList();
        in.reset();
        if (rows == null) return false;
        take(rows.start);
        list = rows.name;
        if (!USUAL_LISTS.contains(list)) {
            notices.tell(
                    Reason.INPUT_IGNORED,
                    "the rows are taken from the list " + Display.quote(list) + "; what is around it is ignored");
        }
        inArray = true;
        inReply = true;
        return true;
    }

    /** Whether the file starts with an object around a list of rows. It reads nothing. */
    boolean startsWithList() throws IOException {
        file.markRecord();
        RowList rows = findList();
        in.reset();
        return rows != null;
    }

    /** The list of objects in the marked object. Null if it has none, or has a key, and so is a row itself. */
    private @Nullable RowList findList() throws IOException {
        List<RowList> full = new ArrayList<>();
        RowList empty = null;
        try (JsonParser parser = JSON.createParser(fromMark())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) return null;
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (keyColumns.contains(name) || name.matches("(?i)partitionKey|rowKey")) return null;
                if (parser.nextToken() != JsonToken.START_ARRAY) {
                    parser.skipChildren();
                    continue;
                }
                RowList found = new RowList(name, (int) parser.currentLocation().getCharOffset());
                JsonToken item = parser.nextToken();
                if (item == JsonToken.START_OBJECT) full.add(found);
                if (item == JsonToken.END_ARRAY && (empty == null || USUAL_LISTS.contains(name))) empty = found;
                for (; item != JsonToken.END_ARRAY && item != null; item = parser.nextToken()) parser.skipChildren();
            }
        } catch (JsonProcessingException e) {
            // It is longer than a row can be, or has a mistake. What came before that is all there is to go by.
        }
        if (full.size() > 1) throw twoLists();
        return full.isEmpty() ? empty : full.get(0);
    }

    private JobProblem twoLists() {
        return broken(
                "the object holds several lists of objects; save the one with the rows by itself, as with jq .NAME");
    }

    private void leaveReply() throws IOException {
        file.markRecord();
        String rest = take(lengthToClosingBrace(1));
        if (ANOTHER_LIST.matcher(rest).find()) throw twoLists();
        hasMarker = MARKER.matcher(rest).find();
        inReply = false;
    }

    /** This many characters from the mark. */
    private String take(int length) throws IOException {
        char[] chars = new char[length];
        in.reset();
        IOUtils.readFully(in, chars);
        String text = new String(chars);
        line += text.chars().filter(c -> c == '\n').count();
        return text;
    }

    private int length() throws IOException {
        try (JsonParser parser = JSON.createParser(fromMark())) {
            parser.nextToken();
            parser.skipChildren();
            return (int) parser.currentLocation().getCharOffset();
        } catch (JsonProcessingException e) {
            return lengthToClosingBrace(0);
        }
    }

    /**
     * Jackson cannot go on after a typing mistake, so such an object reaches to its matching brace, and is rejected alone. A
     * checkpoint counts records, so this rule must stay as it is.
     */
    private int lengthToClosingBrace(int openBraces) throws IOException {
        in.reset();
        boolean quoted = false;
        boolean escaped = false;
        int depth = openBraces;
        for (int length = 1; length <= TextFile.MAX_RECORD_CHARS; length++) {
            int c = in.read();
            if (c < 0) throw broken("the object is not closed; is the file cut short?");
            if (c == '"' && !escaped) quoted = !quoted;
            if (!quoted && c == '{') depth++;
            if (!quoted && c == '}' && --depth == 0) return length;
            escaped = quoted && c == '\\' && !escaped;
        }
        throw file.tooLong(line);
    }

    private Reader fromMark() throws IOException {
        in.reset();
        return new BoundedReader(in, TextFile.MAX_RECORD_CHARS);
    }

    private JobProblem broken(String problem) {
        return new JobProblem(Reason.BAD_FILE, file.name() + ", line " + line + ": " + problem);
    }
}
