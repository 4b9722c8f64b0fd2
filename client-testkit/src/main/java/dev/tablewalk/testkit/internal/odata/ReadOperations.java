package dev.tablewalk.testkit.internal.odata;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.fault.CapacityMeter;
import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.fault.Quirk;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Point reads and paged queries. */
final class ReadOperations {
    /** Stands in for the service's five seconds of work on a page. */
    private static final int MAX_ROWS_EXAMINED = 20_000;

    private ReadOperations() {}

    static HttpResponse run(ServiceCall call, ResourcePath resource) {
        StoredKey key = resource.key();
        call.notes().table = resource.name();
        call.grant().require(resource.table(), "r", key);
        if (key == null) return query(call, resource.name());
        StoredTable table = call.account().table(resource.name());
        call.faults().capacity().admitAndCharge(table.name(), key.partition(), 1);
        return entity(
                200,
                call,
                resource.name(),
                table.read(rows -> Optional.ofNullable(rows.get(key))).orElseThrow(ServiceError::notFound));
    }

    static HttpResponse entity(int status, ServiceCall call, String table, StoredRow row) {
        ReplyFormat format = call.format();
        return format.single(
                        status,
                        table + "/@Element" + QueryOptions.selectSuffix(call.request()),
                        format.row(table, row, QueryOptions.select(call.request())))
                .header("ETag", row.etag());
    }

    private static HttpResponse query(ServiceCall call, String name) {
        HttpRequest request = call.request();
        FaultInjector faults = call.faults();
        RequestLog.Notes notes = call.notes();
        notes.filter = requireNonNullElse(request.parameter("$filter"), "");
        FilterExpression filter =
                FilterParser.parse(notes.filter, faults.plan().quirks().contains(Quirk.LOOSE_COMPARISONS));
        StoredTable table = call.account().table(name);
        List<String> select = QueryOptions.select(request);
        int top = faults.pageSize(QueryOptions.top(request));
        KeyInterval wanted = IndexSeek.of(filter);
        notes.tableScan = wanted.isOpenEnded();
        KeyInterval seek =
                resume(request, call.grant().narrow(wanted), faults.plan().unsorted());

        List<StoredRow> page = new ArrayList<>();
        ReplyFormat format = call.format();
        HttpResponse response = format.start(200);
        notes.rowsExamined = table.read(rows ->
                examine(table.name(), rows.in(seek, faults.plan().unsorted()), filter, top, faults, page, response));
        call.account().rowsExamined().add(notes.rowsExamined);
        faults.shuffleIfUnsorted(page);
        return format.list(
                response,
                name + QueryOptions.selectSuffix(request),
                page.stream().map(row -> format.row(name, row, select)).toList());
    }

    /** Adds the matching rows to the page, charges for all that it looks at, and puts any token on the response. */
    private static int examine(
            String table,
            Iterator<StoredRow> rows,
            FilterExpression filter,
            int top,
            FaultInjector faults,
            List<StoredRow> page,
            HttpResponse response) {
        CapacityMeter capacity = faults.capacity();
        StoredRow row = rows.hasNext() ? rows.next() : null;
        String partition = row == null ? "" : row.key().partition();
        capacity.admit(table, partition, 1);
        int examined = 0;
        int charged = 0;
        for (; row != null; row = rows.hasNext() ? rows.next() : null) {
            String own = row.key().partition();
            boolean boundary = !own.equals(partition);
            if (page.size() == top
                    || examined == MAX_ROWS_EXAMINED
                    || (boundary && (faults.strikes(Fault.PARTITION_BREAK) || !capacity.hasRoom(table, own)))) {
                response.header("x-ms-continuation-NextPartitionKey", QueryOptions.token(own));
                if (!boundary || !faults.strikes(Fault.MISSING_ROW_TOKEN)) {
                    response.header(
                            "x-ms-continuation-NextRowKey",
                            QueryOptions.token(row.key().row()));
                }
                break;
            }
            if (boundary) {
                capacity.charge(table, partition, examined - charged);
                charged = examined;
                partition = own;
            }
            examined++;
            if (filter.test(row.values())) page.add(row);
        }
        capacity.charge(table, partition, Math.max(1, examined - charged));
        return examined;
    }

    private static KeyInterval resume(HttpRequest request, KeyInterval seek, boolean backwards) {
        String partition = request.parameter("NextPartitionKey");
        String row = request.parameter("NextRowKey");
        if (partition == null) {
            if (row != null) throw ServiceError.invalid("NextRowKey needs NextPartitionKey.");
            return seek;
        }
        if (row == null) {
            String key = QueryOptions.keyOf(partition);
            return backwards
                    ? seek.through(new StoredKey(key, "\uffff".repeat(1024)))
                    : seek.from(new StoredKey(key, ""));
        }
        StoredKey next = new StoredKey(QueryOptions.keyOf(partition), QueryOptions.keyOf(row));
        return backwards ? seek.through(next) : seek.from(next);
    }
}
