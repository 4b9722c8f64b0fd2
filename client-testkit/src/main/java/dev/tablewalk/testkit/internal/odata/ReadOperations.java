package dev.tablewalk.testkit.internal.odata;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.fault.CapacityMeter;
import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.fault.FaultPlan;
import dev.tablewalk.testkit.internal.fault.Quirk;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.Rows;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Point reads and paged queries. */
final class ReadOperations {
    /** Stands in for the service's five seconds of work on a page. */
    private static final int MAX_ROWS_EXAMINED = 20_000;

    private ReadOperations() {}

    static HttpResponse run(ServiceCall call, ResourcePath resource) {
        StoredKey key = resource.key();
        call.notes().table = resource.name();
        call.grant().require(resource.table(call.account()), "r", key);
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
        FilterExpression filter = FilterParser.parse(notes.filter, faults.plan().quirks());
        StoredTable table = call.account().table(name);
        List<String> select = QueryOptions.select(request);
        int top = faults.pageSize(QueryOptions.top(request));
        KeyInterval wanted = IndexSeek.of(filter);
        notes.tableScan = wanted.isOpenEnded();
        StoredKey start = resumeAt(call);
        KeyInterval seek = faults.plan().quirks().contains(Quirk.CODE_POINT_ORDER)
                ? IndexSeek.of(new FilterExpression.All(List.of()))
                : wanted;

        List<StoredRow> page = new ArrayList<>();
        ReplyFormat format = call.format();
        HttpResponse response = format.start(200);
        notes.rowsExamined = table.read(rows -> examine(
                table.name(),
                inOrder(rows, call.grant().narrow(seek), start, faults.plan()),
                filter,
                top,
                call,
                page,
                response));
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
            ServiceCall call,
            List<StoredRow> page,
            HttpResponse response) {
        FaultInjector faults = call.faults();
        boolean cosmos = call.account().isCosmos();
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
                response.header(
                        "x-ms-continuation-NextPartitionKey",
                        cosmos ? CosmosRules.token(row.key()) : QueryOptions.token(own));
                if (cosmos) {
                    response.header("x-ms-continuation-NextRowKey", CosmosRules.NO_ROW_TOKEN);
                } else if (!boundary || !faults.strikes(Fault.MISSING_ROW_TOKEN)) {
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
            Function<String, @Nullable Object> values = row.values();
            // Cosmos DB keeps the time elsewhere, so its filters find no such property.
            if (filter.test(cosmos ? name -> name.equals("Timestamp") ? null : values.apply(name) : values)) {
                page.add(row);
            }
        }
        capacity.charge(table, partition, Math.max(1, examined - charged));
        return examined;
    }

    private static Iterator<StoredRow> inOrder(Rows rows, KeyInterval seek, @Nullable StoredKey start, FaultPlan plan) {
        if (plan.unsorted()) return rows.in(start == null ? seek : seek.through(start), true);
        if (plan.quirks().contains(Quirk.CODE_POINT_ORDER)) {
            return CodePointOrder.from(requireNonNullElse(start, new StoredKey("", "")), rows, seek);
        }
        return rows.in(start == null ? seek : seek.from(start), false);
    }

    /** The first key that the request's token asks for, or null if it has none. */
    private static @Nullable StoredKey resumeAt(ServiceCall call) {
        String partition = call.request().parameter("NextPartitionKey");
        String row = call.request().parameter("NextRowKey");
        if (partition == null) {
            if (row != null) throw ServiceError.invalid("NextRowKey needs NextPartitionKey.");
            return null;
        }
        if (call.account().isCosmos()) return CosmosRules.keyOf(partition);
        String firstRow = call.faults().plan().unsorted() ? "\uffff".repeat(1024) : "";
        return new StoredKey(QueryOptions.keyOf(partition), row == null ? firstRow : QueryOptions.keyOf(row));
    }
}
