package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import dev.tablewalk.testkit.internal.store.Account;

/**
 * An authorised request, and what it is carried out with.
 *
 * @param base the account's URL as the client knows it, which replies repeat
 */
record ServiceCall(
        HttpRequest request,
        String id,
        String base,
        Account account,
        Grant grant,
        FaultInjector faults,
        RequestLog.Notes notes) {
    /** The same call for one request of its batch. */
    ServiceCall inner(HttpRequest part) {
        return new ServiceCall(part, id, base, account, grant, faults, notes);
    }

    ReplyFormat format() {
        return new ReplyFormat(MetadataLevel.of(request), base);
    }
}
