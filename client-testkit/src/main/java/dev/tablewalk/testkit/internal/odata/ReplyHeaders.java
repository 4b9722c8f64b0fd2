package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.http.TimeText;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The headers that Storage adds to a reply, whatever the operation. */
final class ReplyHeaders {
    private static final String FRONT_END = "Microsoft-HTTPAPI/2.0";

    private ReplyHeaders() {}

    /** Those of OData, which the parts of a batch have too. {@code error} is null after a success. */
    static HttpResponse addOData(HttpResponse reply, HttpRequest request, @Nullable ServiceError error) {
        reply.header("X-Content-Type-Options", "nosniff");
        if (error != null && error.isEarly()) return reply;
        reply.header("Cache-Control", "no-cache");
        boolean creates = request.verb().equals("POST") && !request.path().endsWith("batch");
        if (creates) request.preference().ifPresent(preference -> reply.header("Preference-Applied", preference));
        return reply;
    }

    static void addAll(HttpResponse reply, HttpRequest request, @Nullable ServiceError error, String id, Instant now) {
        boolean refusedAtTheDoor = error != null && error.isUnauthenticated();
        reply.header("Date", TimeText.HTTP_DATE.format(now)).header("x-ms-request-id", id);
        if (refusedAtTheDoor && reply.status() == 403) {
            reply.header("Server", FRONT_END);
            return;
        }
        if (request.parameter("comp") == null
                && !refusedAtTheDoor
                && !request.method().equals("OPTIONS")) {
            addOData(reply, request, error);
        }
        reply.header("Server", "Windows-Azure-Table/1.0 " + FRONT_END).header("x-ms-version", request.version());
        String own = request.header("x-ms-client-request-id");
        if (own != null) reply.header("x-ms-client-request-id", own);
    }
}
