package dev.tablewalk.testkit.internal.odata;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.auth.SignatureChecker;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.StoredTable;

/** Turns a request into the operation that it names. */
final class Router {
    private Router() {}

    static HttpResponse route(
            HttpRequest request, String id, Account account, FaultInjector faults, RequestLog.Notes notes) {
        Grant grant = SignatureChecker.check(request, faults.now(), account);
        ResourcePath resource = ResourcePath.of(request, false);
        String base = "http://" + requireNonNullElse(request.header("Host"), "127.0.0.1") + "/" + Account.NAME
                + (resource.secondary() ? ResourcePath.SECONDARY : "");
        ServiceCall call = new ServiceCall(request, id, base, account, grant, faults, notes);
        boolean reads = request.method().equals("GET");
        if (resource.secondary() && !reads) {
            throw new ServiceError(
                    403, "InsufficientAccountPermissions", "Write operations are not allowed on the secondary.");
        }
        if (account.isCosmos()) CosmosRules.checkRequest(request);
        if (request.parameter("comp") != null) return AdminOperations.run(call, resource);
        if (resource.name().equals("$batch") && request.method().equals("POST")) return BatchOperation.run(call);
        if (reads && request.acceptedJson().isEmpty()) {
            throw new ServiceError(415, "AtomFormatNotSupported", "Ask for application/json.");
        }
        if (resource.isTableList()) return TableOperations.run(call, resource.listed());
        if (reads) return ReadOperations.run(call, resource);

        WriteOperation write = WriteOperation.of(call, resource);
        StoredTable target = account.table(write.table());
        faults.capacity().admitAndCharge(target.name(), write.key().partition(), 1);
        return target.write(rows -> write.commit(rows, write.outcome(rows.get(write.key()), account.nextTimestamp())));
    }
}
