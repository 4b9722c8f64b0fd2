package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.http.TimeText;
import dev.tablewalk.testkit.internal.http.XmlElement;
import dev.tablewalk.testkit.internal.store.StoredPolicy;
import dev.tablewalk.testkit.internal.store.StoredTable;

/** The operations that speak XML: access policies, service properties and replication stats. */
final class AdminOperations {
    private AdminOperations() {}

    static HttpResponse run(ServiceCall call, ResourcePath resource) {
        String verb = call.request().verb();
        String comp = String.valueOf(call.request().parameter("comp"));
        boolean reads = verb.equals("GET");
        if (!reads && !verb.equals("PUT")) throw ServiceError.unsupported(verb);
        boolean onService =
                resource.name().isEmpty() && "service".equals(call.request().parameter("restype"));
        if (comp.equals("acl") && !resource.name().isEmpty()) {
            call.grant().requireAccountKey();
            call.notes().table = resource.name();
            StoredTable table = call.account().table(resource.table(call.account()));
            if (reads) return document(StoredPolicy.write(table.policies()));
            table.setPolicies(StoredPolicy.read(call.request().body()));
            return new HttpResponse(204);
        }
        if (comp.equals("properties") && onService) {
            call.grant().requireOn("s", reads ? "r" : "w");
            if (reads) return document(call.account().properties().write());
            call.account().setProperties(call.request().body());
            return new HttpResponse(202);
        }
        if (comp.equals("stats") && onService && resource.secondary()) {
            call.grant().requireOn("s", "r");
            return document(XmlElement.around(
                    "StorageServiceStats",
                    XmlElement.around(
                            "GeoReplication",
                            XmlElement.of("Status", "live")
                                    + XmlElement.of(
                                            "LastSyncTime",
                                            TimeText.HTTP_DATE.format(
                                                    call.faults().now())))));
        }
        throw ServiceError.bad(
                "InvalidQueryParameterValue",
                "Value for one of the query parameters specified in the request URI is invalid.");
    }

    private static HttpResponse document(String xml) {
        return new HttpResponse(200)
                .header("Content-Type", "application/xml")
                .append("\ufeff" + XmlElement.DECLARATION + xml);
    }
}
