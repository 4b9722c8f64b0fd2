package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.auth.SignatureChecker;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a request into the operation that it names. */
final class Router {
    private Router() {}

    static HttpResponse route(HttpRequest request, Account account, FaultInjector faults) {
        Grant grant = SignatureChecker.check(request, faults.now());
        if (request.parameter("comp") != null) {
            throw new ServiceError(
                    501, "NotImplemented", "The embedded service has no access policies, properties or stats.");
        }
        ResourcePath resource = ResourcePath.of(request);
        if (resource.name().equals("$batch") && request.method().equals("POST")) {
            return BatchOperation.run(request, account, grant, faults.capacity());
        }
        if (request.method().equals("GET") && !request.format().contains("json")) {
            throw new ServiceError(415, "AtomFormatNotSupported", "Ask for application/json.");
        }
        if (resource.name().equals("Tables")) return tables(request, resource.listed(), account, grant, faults);
        if (!request.method().equals("GET")) {
            WriteOperation write = WriteOperation.of(request);
            write.authorize(grant);
            StoredTable target = account.table(write.table());
            faults.capacity().admitAndCharge(target.name(), write.key().partition(), 1);
            return target.write(
                    rows -> write.commit(rows, write.outcome(rows.get(write.key()), account.nextTimestamp())));
        }
        StoredKey key = resource.key();
        grant.require(resource.name(), "r", key);
        StoredTable table = account.table(resource.name());
        if (key == null) return ReadOperations.query(request, table, grant, faults, account.rowsExamined());
        faults.capacity().admitAndCharge(table.name(), key.partition(), 1);
        return ReadOperations.entity(
                200,
                request,
                table.read(rows -> Optional.ofNullable(rows.get(key))).orElseThrow(ServiceError::notFound));
    }

    private static HttpResponse tables(
            HttpRequest request, @Nullable String name, Account account, Grant grant, FaultInjector faults) {
        if (request.method().equals("GET")) {
            grant.requireOnTables("l");
            if (name == null) return ReadOperations.tables(request, account, faults);
            return account.tablesFrom(name).stream()
                    .limit(1)
                    .filter(table -> table.name().equalsIgnoreCase(name))
                    .map(table -> HttpResponse.json(200, ReadOperations.tableJson(table)))
                    .findFirst()
                    .orElseThrow(ServiceError::notFound);
        }
        if (request.method().equals("DELETE") && name != null) {
            grant.requireOnTables("d");
            account.delete(name, faults.plan().deletionTime());
            return new HttpResponse(204);
        }
        if (request.method().equals("POST") && name == null) {
            grant.requireOnTables("acw");
            if (!(RowJson.read(request.body()).get("TableName") instanceof String wanted)) {
                throw ServiceError.bad("PropertiesNeedValue", "TableName needs a value.");
            }
            StoredTable table = account.create(wanted);
            return request.wantsContent()
                    ? HttpResponse.json(201, ReadOperations.tableJson(table))
                    : new HttpResponse(204);
        }
        throw new ServiceError(405, "UnsupportedHttpVerb", "The resource does not support " + request.method() + ".");
    }
}
