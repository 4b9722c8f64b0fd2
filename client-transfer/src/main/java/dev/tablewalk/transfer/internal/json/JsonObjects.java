package dev.tablewalk.transfer.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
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

    record Found(long line, String text) {}

    private final TextFile file;
    private final BufferedReader in;
    private boolean inArray;
    private long line = 1;

    JsonObjects(TextFile file) {
        this.file = file;
        in = file.text();
    }

    /** The next object, or null after the last. */
    @Nullable
    Found next() throws IOException {
        if (!skipToObject()) return null;
        char[] chars = new char[length()];
        in.reset();
        IOUtils.readFully(in, chars);
        Found object = new Found(line, new String(chars));
        line += object.text.chars().filter(c -> c == '\n').count();
        return object;
    }

    /** Stops before an opening brace, and marks the place. */
    private boolean skipToObject() throws IOException {
        while (true) {
            in.mark(TextFile.MAX_RECORD_CHARS + 1);
            int c = in.read();
            if (c == '{') return true;
            if (c == '\n') line++;
            if (c < 0 && !inArray) return false;
            if (c == (inArray ? ']' : '[')) {
                inArray = !inArray;
            } else if (c < 0 || (c != ',' && !Character.isWhitespace(c))) {
                throw broken(c < 0 ? "the array is not closed; is the file cut short?" : "expected an object");
            }
        }
    }

    private int length() throws IOException {
        try (JsonParser parser = JSON.createParser(fromMark())) {
            parser.nextToken();
            parser.skipChildren();
            return (int) parser.currentLocation().getCharOffset();
        } catch (JsonProcessingException e) {
            return lengthOfBrokenObject();
        }
    }

    /**
     * Jackson cannot go on after a typing mistake, so such an object reaches to its matching brace, and is rejected alone. A
     * checkpoint counts records, so this rule must stay as it is.
     */
    private int lengthOfBrokenObject() throws IOException {
        in.reset();
        boolean quoted = false;
        boolean escaped = false;
        int depth = 0;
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
        return new JobProblem(TransferReason.BAD_FILE, file.path() + ", line " + line + ": " + problem);
    }
}
