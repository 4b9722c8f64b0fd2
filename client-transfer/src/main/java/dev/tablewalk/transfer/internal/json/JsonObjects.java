package dev.tablewalk.transfer.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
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
                    .maxNameLength(TextFile.MAX_RECORD_CHARS)
                    .build())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private static final Pattern MARKER = Pattern.compile("(?i)\"nextpartitionkey\"\\s*:\\s*\"");

    record Found(long line, String text) {}

    private final TextFile file;
    private final BufferedReader in;
    private final Notices notices;
    private boolean inArray;
    /** Whether the array lies in an object, as in a reply of the service. */
    private boolean inReply;
    /** Whether the last such object said that more rows follow. */
    private boolean hasMarker;

    private long line = 1;

    JsonObjects(TextFile file, Notices notices) {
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
                        TransferReason.FIRST_PAGE_ONLY,
                        file.name() + " ends with a marker for a next page, so it holds only part of its table");
            }
            return null;
        }
        return new Found(line, take(length()));
    }

    /** Stops before an opening brace, and marks the place. */
    private boolean skipToObject() throws IOException {
        while (true) {
            in.mark(TextFile.MAX_RECORD_CHARS + 1);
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
        in.reset();
        char[] start = new char[TextFile.START_CHARS];
        int length = IOUtils.read(in, start);
        in.reset();
        Matcher reply = TextFile.LIST_OF_ROWS.matcher(CharBuffer.wrap(start, 0, length));
        if (!reply.lookingAt()) return false;
        take(reply.end());
        inArray = true;
        inReply = true;
        return true;
    }

    private void leaveReply() throws IOException {
        in.mark(TextFile.MAX_RECORD_CHARS + 1);
        hasMarker = MARKER.matcher(take(lengthToClosingBrace(1))).find();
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
        return new JobProblem(TransferReason.BAD_FILE, file.name() + ", line " + line + ": " + problem);
    }
}
