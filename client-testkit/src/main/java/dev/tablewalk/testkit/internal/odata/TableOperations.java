package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creating, deleting and listing tables. */
final class TableOperations {
    private TableOperations() {}

    /** {@code name} is the one in {@code Tables('name')}, if the URL has one. */
    static HttpResponse run(ServiceCall call, @Nullable String name) {
        String verb = call.request().verb();
        if (name != null) call.notes().table = name;
        if (verb.equals("GET")) {
            // Older documentation has listing under the service, and newer under containers.
            call.grant().requireOn("cs", "l");
            return name == null
                    ? list(call)
                    : one(call, 200, call.account().find(name).orElseThrow(ServiceError::notFound));
        }
        if (verb.equals("DELETE") && name != null) {
            call.grant().requireOn("c", "d");
            call.account().delete(name, call.faults().plan().deletionTime());
            return new HttpResponse(204);
        }
        if (!verb.equals("POST") || name != null) throw ServiceError.unsupported(verb);
        call.grant().requireOn("c", "acw");
        if (!(RowJson.read(call.request().body()).get("TableName") instanceof String wanted)) {
            throw WriteOperation.missingValues();
        }
        call.notes().table = wanted;
        StoredTable table = call.account().create(wanted);
        return call.format().created(call.request(), ReplyFormat.tablePath(wanted), () -> one(call, 201, table));
    }

    private static HttpResponse one(ServiceCall call, int status, StoredTable table) {
        return call.format().single(status, "Tables/@Element", call.format().table(table.name()));
    }

    private static HttpResponse list(ServiceCall call) {
        FilterExpression filter = FilterParser.parse(call.request().parameter("$filter"));
        int top = call.faults().pageSize(QueryOptions.top(call.request()));
        String start = call.request().parameter("NextTableName");
        ReplyFormat format = call.format();
        HttpResponse reply = format.start(200);
        List<byte[]> page = new ArrayList<>();
        for (StoredTable table : call.account().tablesFrom(start == null ? "" : QueryOptions.keyOf(start))) {
            if (StorageLimits.isSystemTable(table.name())
                    || !filter.test(name -> name.equals("TableName") ? table.name() : null)) {
                continue;
            }
            if (page.size() == top) {
                reply.header("x-ms-continuation-NextTableName", QueryOptions.token(table.name()));
                break;
            }
            page.add(format.table(table.name()));
        }
        return format.list(reply, "Tables", page);
    }
}
