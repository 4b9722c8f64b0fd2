package dev.tablewalk.internal.transport;

import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.admin.ReplicationStats;
import dev.tablewalk.admin.ServiceProperties;
import dev.tablewalk.internal.wire.AdminXml;
import java.util.List;
import java.util.Map;

/** The operations that speak XML, which Cosmos DB lacks. */
public final class AdminApi {
    private static final int MAX_REPLY = 1024 * 1024;
    private static final String PROPERTIES = "?restype=service&comp=properties";
    private static final Map<String, String> READ = Map.of("Accept", "application/xml");
    private static final Map<String, String> WRITE =
            Map.of("Accept", "application/xml", "Content-Type", "application/xml");

    private final Transport transport;

    public AdminApi(TableApi api) {
        transport = api.storageOnly("access policies, service properties or replication stats")
                .transport();
    }

    public List<AccessPolicy> policies(String table) {
        return get(
                "accessPolicies",
                table,
                table + "?comp=acl",
                reply -> AdminXml.readPolicies(reply.readAtMost(MAX_REPLY)));
    }

    public void setPolicies(String table, List<AccessPolicy> policies) {
        put("setAccessPolicies", table, table + "?comp=acl", AdminXml.write(policies));
    }

    public ServiceProperties properties() {
        return get("properties", "", PROPERTIES, reply -> AdminXml.readProperties(reply.readAtMost(MAX_REPLY)));
    }

    public void setProperties(ServiceProperties properties) {
        put("setProperties", "", PROPERTIES, AdminXml.write(properties));
    }

    public ReplicationStats stats() {
        return get(
                "replicationStats",
                "",
                "?restype=service&comp=stats",
                reply -> AdminXml.readStats(reply.readAtMost(MAX_REPLY)));
    }

    private <T> T get(String name, String table, String target, ReplyReader<T> reader) {
        return transport.execute(new Operation(name, table, "GET", target, READ, List.of(), List.of()), reader);
    }

    private void put(String name, String table, String target, byte[] body) {
        transport.execute(new Operation(name, table, "PUT", target, WRITE, List.of(body), List.of()), TableApi::done);
    }
}
