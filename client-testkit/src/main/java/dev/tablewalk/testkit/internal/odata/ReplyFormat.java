package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.JsonText;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes tables and rows as OData's JSON, with the metadata that was asked for. */
record ReplyFormat(MetadataLevel level, String base) {
    private static final byte[] COMMA = {','};

    HttpResponse start(int status) {
        return new HttpResponse(status).header("Content-Type", level.contentType());
    }

    /** Adds a list to the reply. {@code context} names the set, as in {@code Tables} or {@code books&$select=Title}. */
    HttpResponse list(HttpResponse reply, String context, List<byte[]> items) {
        reply.append("{" + context(context) + "\"value\":[");
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) reply.body().add(COMMA);
            reply.body().add(items.get(i));
        }
        return reply.append("]}");
    }

    HttpResponse single(int status, String context, byte[] item) {
        HttpResponse reply = start(status).append("{" + context(context));
        reply.body().add(Arrays.copyOfRange(item, 1, item.length));
        return reply;
    }

    private String context(String context) {
        return level == MetadataLevel.NONE ? "" : member("odata.metadata", base + "/$metadata#" + context);
    }

    byte[] table(String name) {
        String link = tablePath(name);
        String full = level == MetadataLevel.FULL ? identity("Tables", link) + member("odata.editLink", link) : "";
        return ("{" + full + "\"TableName\":" + JsonText.quote(name) + "}").getBytes(US_ASCII);
    }

    byte[] row(String table, StoredRow row, @Nullable List<String> select) {
        if (level == MetadataLevel.MINIMAL && select == null) return row.json();
        String beforeEtag = "";
        String afterEtag = "";
        if (level == MetadataLevel.FULL) {
            String link = rowPath(table, row.key());
            beforeEtag = identity(table, link);
            afterEtag = member("odata.editLink", link);
            if (select == null) return row.fullJson(beforeEtag, afterEtag);
        }
        String etag = level == MetadataLevel.NONE ? "" : member("odata.etag", row.etag());
        return RowJson.write(beforeEtag + etag + afterEtag, row.members(select), level)
                .getBytes(US_ASCII);
    }

    private String identity(String type, String link) {
        return member("odata.type", Account.NAME + "." + type) + member("odata.id", base + "/" + link);
    }

    private static String member(String name, String value) {
        return "\"" + name + "\":" + JsonText.quote(value) + ",";
    }

    /** The reply to a POST that made something. Without content, it names the thing twice. */
    HttpResponse created(HttpRequest request, String path, Supplier<HttpResponse> content) {
        String url = base + "/" + path;
        if (request.wantsContent()) return content.get().header("Location", url);
        return new HttpResponse(204).header("Location", url).header("DataServiceId", url);
    }

    static String tablePath(String name) {
        return "Tables('" + name + "')";
    }

    static String rowPath(String table, StoredKey key) {
        return table + "(PartitionKey='" + inUrl(key.partition()) + "',RowKey='" + inUrl(key.row()) + "')";
    }

    /** Storage leaves alone what RFC 2396 calls unreserved. */
    private static String inUrl(String key) {
        String encoded = URLEncoder.encode(key, UTF_8);
        if (encoded.equals(key)) return key;
        return encoded.replace("+", "%20")
                .replace("%27", "''")
                .replace("%21", "!")
                .replace("%28", "(")
                .replace("%29", ")")
                .replace("%7E", "~");
    }
}
