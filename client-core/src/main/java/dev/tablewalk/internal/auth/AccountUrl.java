package dev.tablewalk.internal.auth;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.wire.Endpoint;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A URL as the portal or Storage Explorer gives it: of the account or of one table, with or without a signature. */
public record AccountUrl(Endpoint endpoint, Credential.@Nullable Sas signature) {
    private static final Pattern AZURE_HOST = Pattern.compile(
            "[^.]+\\.(?:z\\d+\\.|privatelink\\.)?(table|blob|queue|file|dfs|web)\\.(?:core|cosmos|cosmosdb|storage)\\..+");

    public static AccountUrl parse(String text) {
        if (text.strip().matches("(?is)https://(ms\\.)?portal\\.azure\\..*")) {
            throw new IllegalArgumentException(
                    "The table endpoint is a page of the portal; copy a connection string from the account's Access keys page");
        }
        String[] parts = text.strip().split("\\?", 2);
        boolean signed = parts.length == 2 && parts[1].matches("(.*[&;])?sig=.*");
        HttpUrl url = Endpoint.parse(signed ? parts[0] : text).url();
        Credential.Sas signature = signed ? Credential.sas(parts[1]) : null;
        if (url.host().matches("[^.]+\\.documents\\.azure\\..+")) {
            throw new IllegalArgumentException(
                    "The table endpoint is the address of Cosmos DB's NoSQL API; that of a Table account has .table.cosmos. in place of .documents.");
        }
        Matcher azure = AZURE_HOST.matcher(url.host());
        if (azure.matches() && !azure.group(1).equals("table")) {
            throw new IllegalArgumentException("The table endpoint is the address of the account's " + azure.group(1)
                    + " service; that of its tables has .table. in its place");
        }
        // Azure's own hosts have nothing in the path before a table. Elsewhere, only a table's signature tells which
        // part that is.
        if (azure.matches()) {
            return new AccountUrl(new Endpoint(url.newBuilder().encodedPath("/").build()), signature);
        }
        int last = url.pathSize() - 2;
        boolean endsInTable = signature != null
                && last >= 0
                && url.pathSegments().get(last).equalsIgnoreCase(Secrets.parameter(signature, "tn"));
        return new AccountUrl(
                new Endpoint(
                        endsInTable ? url.newBuilder().removePathSegment(last).build() : url),
                signature);
    }
}
