package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Dates and signs each request. It is the last interceptor before the network, so it signs what is really sent, and
 * the caller's own interceptors never see a secret.
 */
final class Signer implements Interceptor {
    /** OkHttp acts on Retry-After by itself, and fails on a huge one; under this name it reaches only us. */
    static final String RETRY_AFTER = "x-tablewalk-retry-after";

    /** Travels with one attempt. */
    static final class Ticket {
        final Endpoint endpoint;
        final Credential credential;
        /** Empty unless the credential is a bearer's. */
        final String token;
        /** How often the request reached a connection. Never means that it cannot have been applied. */
        final AtomicInteger sends = new AtomicInteger();

        Ticket(Endpoint endpoint, Credential credential, String token) {
            this.token = token;
            this.endpoint = endpoint;
            this.credential = credential;
        }
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        Ticket ticket = request.tag(Ticket.class);
        if (ticket == null || !ticket.endpoint.serves(request.url())) {
            throw new IOException(
                    "an interceptor replaced the request or sent it to another host, where credentials do not follow");
        }
        Request signed = sign(request, ticket, Times.http(Instant.now()));
        ticket.sends.incrementAndGet();
        Response response = chain.proceed(signed);
        Response.Builder seen = response.newBuilder().request(request);
        String retryAfter = response.header("Retry-After");
        if (retryAfter != null) {
            seen.removeHeader("Retry-After")
                    .header(RETRY_AFTER, Text.printable(retryAfter, 40).replaceAll("[^ -~]", ""));
        }
        return seen.build();
    }

    static Request sign(Request request, Ticket ticket, String date) {
        Credential credential = ticket.credential;
        Request.Builder signed = request.newBuilder().header("x-ms-date", date);
        HttpUrl url = request.url();
        if (credential instanceof Credential.Sas sas) {
            String query = url.encodedQuery();
            signed.url(url.newBuilder()
                    .encodedQuery((query == null ? "" : query + "&") + sas.queryString())
                    .build());
        } else if (credential instanceof Credential.SharedKey key) {
            String comp = url.queryParameter("comp");
            String text = String.join(
                    "\n",
                    request.method(),
                    requireNonNullElse(request.header("Content-MD5"), ""),
                    requireNonNullElse(request.header("Content-Type"), ""),
                    date,
                    "/" + key.accountName() + url.encodedPath() + (comp == null ? "" : "?comp=" + comp));
            signed.header("Authorization", "SharedKey " + key.accountName() + ":" + key.sign(text));
        } else {
            signed.header("Authorization", "Bearer " + ticket.token);
        }
        return signed.build();
    }
}
