package dev.tablewalk.internal.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The one Jackson configuration. */
final class JsonSyntax {
    /** Entities are flat, and the longest legal value is 64 KiB in Base64; the margin is for lenient servers. */
    static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(16)
                    .maxStringLength(4 * 1024 * 1024)
                    .maxNumberLength(400)
                    .build())
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private JsonSyntax() {}

    static void expect(JsonParser in, JsonToken token, String what) throws IOException {
        if (in.currentToken() != token) throw new MalformedException("expected " + what);
    }

    static void expectEnd(JsonParser in) throws IOException {
        if (in.nextToken() != null) throw new MalformedException("more follows the JSON object");
    }

    /** Reads one element of a list, from its opening brace to its closing one. */
    interface Element<T> {
        T read(JsonParser in) throws IOException;
    }

    /** Reads {"value":[...]}. A reply without that list is an error, never an empty page. */
    static <T> List<T> readList(InputStream body, Element<T> element) throws IOException {
        try (JsonParser in = FACTORY.createParser(body)) {
            if (in.nextToken() == null) throw new EOFException("the body is empty");
            expect(in, JsonToken.START_OBJECT, "a JSON object");
            List<T> list = null;
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                if (name.equals("value") && list == null) {
                    expect(in, JsonToken.START_ARRAY, "a list of rows");
                    list = new ArrayList<>();
                    while (in.nextToken() != JsonToken.END_ARRAY) list.add(element.read(in));
                } else if (name.equals("value") || name.equals("odata.error")) {
                    throw new MalformedException("unexpected member " + name);
                } else {
                    in.skipChildren();
                }
            }
            expectEnd(in);
            if (list == null) throw new MalformedException("it has no list named value");
            return list;
        }
    }

    /** Finds the first string member of each of these names, at any depth of one object. */
    static Map<String, String> findStrings(JsonParser in, String... names) throws IOException {
        expect(in, JsonToken.START_OBJECT, "a JSON object");
        Map<String, String> found = new HashMap<>();
        for (int depth = 1; depth > 0; ) {
            JsonToken token = in.nextToken();
            if (token.isStructStart()) {
                depth++;
            } else if (token.isStructEnd()) {
                depth--;
            } else if (token == JsonToken.VALUE_STRING && Arrays.asList(names).contains(in.currentName())) {
                found.putIfAbsent(in.currentName(), in.getText());
            }
        }
        return found;
    }

    /** Also escapes the Unicode line breaks, which Azurite refuses in a batch, and halves of surrogate pairs. */
    static StringBuilder quote(String text, StringBuilder out) {
        out.append('"');
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean plain = c < 0x7F
                    ? c >= ' ' && c != '"' && c != '\\'
                    : c > 0x9F && c != 0x2028 && c != 0x2029 && !Character.isSurrogate(c);
            if (plain) continue;
            out.append(text, start, i).append('\\');
            int simple = "\"\\\n\r\t".indexOf(c);
            if (simple >= 0) {
                out.append("\"\\nrt".charAt(simple));
            } else {
                out.append('u').append(HexFormat.of().toHexDigits(c));
            }
            start = i + 1;
        }
        // Appending a whole string is a bulk copy, and appending part of one is not.
        return (start == 0 ? out.append(text) : out.append(text, start, text.length())).append('"');
    }
}
