package dev.tablewalk.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Table names, to and from JSON. */
public final class TableJson {
    private TableJson() {}

    public static byte[] write(String table) {
        return JsonSyntax.quote(table, new StringBuilder("{\"TableName\":"))
                .append('}')
                .toString()
                .getBytes(UTF_8);
    }

    public static List<String> readList(InputStream body) throws IOException {
        return JsonSyntax.readList(body, in -> {
            String name = JsonSyntax.findStrings(in, "TableName").get("TableName");
            if (name == null) throw new MalformedException("a table has no TableName");
            return name;
        });
    }
}
