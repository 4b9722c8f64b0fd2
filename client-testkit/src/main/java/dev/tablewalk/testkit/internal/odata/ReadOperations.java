package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.fault.CapacityMeter;
import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.fault.Quirk;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Point reads and paged queries. */
final class ReadOperations {
    /** Stands in for the service's five seconds of work on a page. */
    private static final int MAX_ROWS_EXAMINED = 20_000;

    private static final byte[] COMMA = {','};
    private static final String METADATA = "{\"odata.metadata\":\"http://127.0.0.1/" + Account.NAME + "/$metadata#";

    private ReadOperations() {}

    static HttpResponse entity(int status, HttpRequest request, StoredRow row) {
        HttpResponse response = HttpResponse.json(status, "").header("ETag", row.etag());
        response.body().add(row.render(select(request), metadata(request)));
        return response;
    }

    static HttpResponse query(
            HttpRequest request, StoredTable table, Grant grant, FaultInjector faults, LongAdder examined) {
        FilterExpression filter = FilterParser.parse(
                request.parameter("$filter"), faults.plan().quirks().contains(Quirk.LOOSE_COMPARISONS));
        List<String> select = select(request);
        int top = faults.pageSize(top(request));
        KeyInterval seek = resume(
                request, grant.narrow(IndexSeek.of(filter)), faults.plan().unsorted());
        List<StoredRow> page = new ArrayList<>();
        HttpResponse response = list(request, table.name());
        examined.add(table.read(rows -> {
            NavigableMap<StoredKey, StoredRow> range = seek.in(rows);
            Collection<StoredRow> inOrder = (faults.plan().unsorted() ? range.descendingMap() : range).values();
            return examine(table.name(), inOrder, filter, top, faults, page, response);
        }));
        faults.shuffleIfUnsorted(page);
        boolean metadata = metadata(request);
        for (int i = 0; i < page.size(); i++) {
            if (i > 0) response.body().add(COMMA);
            response.body().add(page.get(i).render(select, metadata));
        }
        return response.append("]}");
    }

    /** Adds the matching rows to the page, charges for all that it looks at, and puts any token on the response. */
    private static int examine(
            String table,
            Collection<StoredRow> rows,
            FilterExpression filter,
            int top,
            FaultInjector faults,
            List<StoredRow> page,
            HttpResponse response) {
        CapacityMeter capacity = faults.capacity();
        String partition = rows.isEmpty() ? "" : rows.iterator().next().key().partition();
        capacity.admit(table, partition);
        int examined = 0;
        int charged = 0;
        for (StoredRow row : rows) {
            String own = row.key().partition();
            boolean boundary = !own.equals(partition);
            if (page.size() == top
                    || examined == MAX_ROWS_EXAMINED
                    || (boundary && (faults.strikes(Fault.PARTITION_BREAK) || !capacity.hasRoom(table, own)))) {
                response.header("x-ms-continuation-NextPartitionKey", token(own));
                if (!boundary || !faults.strikes(Fault.MISSING_ROW_TOKEN)) {
                    response.header(
                            "x-ms-continuation-NextRowKey", token(row.key().row()));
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

    static HttpResponse tables(HttpRequest request, Account account, FaultInjector faults) {
        FilterExpression filter = FilterParser.parse(request.parameter("$filter"));
        int top = faults.pageSize(top(request));
        String start = request.parameter("NextTableName");
        HttpResponse response = list(request, "Tables");
        int count = 0;
        for (StoredTable table : account.tablesFrom(start == null ? "" : untoken(start))) {
            if (!filter.test(name -> name.equals("TableName") ? table.name() : null)) continue;
            if (count == top) {
                response.header("x-ms-continuation-NextTableName", token(table.name()));
                break;
            }
            response.append((count++ > 0 ? "," : "") + tableJson(table));
        }
        return response.append("]}");
    }

    static String tableJson(StoredTable table) {
        return "{\"TableName\":\"" + table.name() + "\"}";
    }

    private static HttpResponse list(HttpRequest request, String name) {
        return HttpResponse.json(200, (metadata(request) ? METADATA + name + "\"," : "{") + "\"value\":[");
    }

    private static KeyInterval resume(HttpRequest request, KeyInterval seek, boolean backwards) {
        String partition = request.parameter("NextPartitionKey");
        String row = request.parameter("NextRowKey");
        if (partition == null) {
            if (row != null) throw ServiceError.invalid("NextRowKey needs NextPartitionKey.");
            return seek;
        }
        if (row == null) {
            String key = untoken(partition);
            return backwards
                    ? seek.through(new StoredKey(key, "\uffff".repeat(1024)))
                    : seek.from(new StoredKey(key, ""));
        }
        StoredKey next = new StoredKey(untoken(partition), untoken(row));
        return backwards ? seek.through(next) : seek.from(next);
    }

    private static String token(String key) {
        String text = Base64.getEncoder().encodeToString(key.getBytes(UTF_8)).replace('=', '-');
        return "1!" + text.length() + "!" + text;
    }

    private static String untoken(String token) {
        try {
            String text = token.substring(token.lastIndexOf('!') + 1);
            String key = new String(Base64.getDecoder().decode(text.replace('-', '=')), UTF_8);
            if (token(key).equals(token)) return key;
        } catch (IllegalArgumentException e) {
            // Refused below, like any other token that this service did not make.
        }
        throw ServiceError.invalid("The continuation token is not valid.");
    }

    private static int top(HttpRequest request) {
        String top = requireNonNullElse(request.parameter("$top"), "1000");
        if (!top.matches("[1-9]\\d{0,2}|1000")) throw ServiceError.invalid("$top must be from 1 to 1000.");
        return Integer.parseInt(top);
    }

    private static @Nullable List<String> select(HttpRequest request) {
        String select = request.parameter("$select");
        if (select == null || select.isEmpty() || select.equals("*")) return null;
        List<String> names = Stream.of(select.split(",", -1)).map(String::strip).toList();
        if (names.size() > 255) throw ServiceError.invalid("$select names more than 255 properties.");
        return names;
    }

    private static boolean metadata(HttpRequest request) {
        return !request.format().contains("nometadata");
    }
}
