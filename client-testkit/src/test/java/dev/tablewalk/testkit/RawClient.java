package dev.tablewalk.testkit;

import dev.tablewalk.testkit.internal.auth.AccountKey;
import dev.tablewalk.testkit.internal.http.TimeText;
import dev.tablewalk.testkit.internal.store.Account;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Signs a request and sends it as it is. */
record RawClient(EmbeddedTableService server) {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** {@code target} follows the account's name. A header replaces the usual one, and an empty value leaves it out. */
    HttpResponse<String> send(String method, String target, String body, String... namesAndValues)
            throws IOException, InterruptedException {
        URI uri = URI.create(server.endpoint() + target);
        String date = TimeText.HTTP_DATE.format(Instant.now());
        String comp = target.contains("comp=") ? target.replaceFirst(".*(comp=\\w+).*", "?$1") : "";
        Map<String, String> headers = new HashMap<>(Map.of(
                "x-ms-date",
                date,
                "Accept",
                "application/json",
                "Content-Type",
                "application/json",
                "Authorization",
                "SharedKeyLite " + Account.NAME + ":"
                        + AccountKey.sign(date + "\n/" + Account.NAME + uri.getRawPath() + comp)));
        for (int i = 0; i < namesAndValues.length; i += 2) headers.put(namesAndValues[i], namesAndValues[i + 1]);
        headers.values().removeIf(String::isEmpty);
        HttpRequest.Builder request =
                HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
