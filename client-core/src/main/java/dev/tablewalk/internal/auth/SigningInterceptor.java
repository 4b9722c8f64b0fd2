package dev.tablewalk.internal.auth;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.Credential;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.io.IOException;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Dates and signs each request. It is the last interceptor before the network, so it signs what is really sent, and
 * the caller's own interceptors never see a secret.
 */
public final class SigningInterceptor implements Interceptor {
    /** OkHttp acts on Retry-After by itself, and fails on a huge one; under this name it reaches only us. */
    public static final String RETRY_AFTER = "x-tablewalk-retry-after";

    private final Platform platform;

    public SigningInterceptor(Platform platform) {
        this.platform = platform;
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        SigningTicket ticket = request.tag(SigningTicket.class);
        if (ticket == null || !ticket.endpoint().serves(request.url())) {
            throw new IOException(
                    "an interceptor replaced the request or sent it to another host, where credentials do not follow");
        }
        Request signed = sign(request, ticket, Times.http(platform.now()));
        ticket.countSend();
        Response response = chain.proceed(signed);
        Response.Builder seen = response.newBuilder().request(request);
        String retryAfter = response.header("Retry-After");
        if (retryAfter != null) {
            seen.removeHeader("Retry-After")
                    .header(RETRY_AFTER, Text.printable(retryAfter, 40).replaceAll("[^ -~]", ""));
        }
        return seen.build();
    }

    static Request sign(Request request, SigningTicket ticket, String date) {
        Credential credential = ticket.credential();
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
            signed.header("Authorization", "Bearer " + ticket.token());
        }
        return signed.build();
    }
}
