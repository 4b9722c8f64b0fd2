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

    /** Where an object with broken syntax ends: at a brace that the next row, or the end of the array or the file, follows. */
    private static final Pattern END_OF_ROW =
            Pattern.compile("\\}(?=[\\s,]*+(\\{\\s*+[\"'\\w}]|(\\]\\s*+)?(\\[\\s*+\\{|\\z)))");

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
            return lengthOfBrokenObject(
                    e.getLocation() == null ? 0 : e.getLocation().getCharOffset());
        }
    }

    /** Lets one row with a typing mistake be rejected, and the rest of the file be read. */
    private int lengthOfBrokenObject(long mistakeAt) throws IOException {
        for (int window = 1 << 12; ; window *= 4) {
            char[] chars = new char[Math.min(window, TextFile.MAX_RECORD_CHARS)];
            int read = IOUtils.read(fromMark(), chars);
            boolean toTheEnd = read < chars.length;
            Matcher end = END_OF_ROW.matcher(CharBuffer.wrap(chars, 0, read));
            if (end.find((int) Math.min(read, Math.max(0, mistakeAt - 1))) && (toTheEnd || !end.hitEnd())) {
                return end.end();
            }
            if (toTheEnd) throw broken("the object is not closed; is the file cut short?");
            if (read == TextFile.MAX_RECORD_CHARS) throw file.tooLong(line);
        }
    }

    private Reader fromMark() throws IOException {
        in.reset();
        return new BoundedReader(in, TextFile.MAX_RECORD_CHARS);
    }

    private JobProblem broken(String problem) {
        return new JobProblem(TransferReason.BAD_FILE, file.path() + ", line " + line + ": " + problem);
    }
}
