package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.auth.SigningInterceptor;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.wire.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The HTTP client, set up so that it decides nothing by itself, and whether it is still open. */
public final class HttpConnections implements AutoCloseable {
    private final OkHttpClient http;
    private final boolean owned;
    private volatile boolean closed;

    public HttpConnections(
            Platform platform, @Nullable OkHttpClient given, Endpoint endpoint, @Nullable Duration connectTimeout) {
        owned = given == null;
        OkHttpClient.Builder builder = given != null ? given.newBuilder() : own(endpoint);
        if (connectTimeout != null) builder.connectTimeout(connectTimeout);
        // Each call has a timeout of its own; a shorter one for reads would cut off a server that is still working.
        http = builder.readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .followRedirects(false)
                .followSslRedirects(false)
                .retryOnConnectionFailure(false)
                .authenticator(okhttp3.Authenticator.NONE)
                .cache(null)
                .addNetworkInterceptor(new SigningInterceptor(platform))
                .build();
    }

    /**
     * A write on a connection that the server has just closed has an unknown outcome, so we drop idle ones first:
     * Azurite, the usual plain-HTTP server, does so after five seconds.
     */
    private static OkHttpClient.Builder own(Endpoint endpoint) {
        boolean tls = endpoint.url().isHttps();
        OkHttpClient.Builder builder =
                new OkHttpClient.Builder().connectionPool(new ConnectionPool(256, tls ? 60 : 4, TimeUnit.SECONDS));
        return tls ? builder : builder.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    }

    OkHttpClient http() {
        if (closed) throw new IllegalStateException("The TableService is closed");
        return http;
    }

    /** A call that outlived {@link #close()} has just put its connection back. */
    void afterCall() {
        if (closed) close();
    }

    @Override
    public void close() {
        closed = true;
        if (owned) http.connectionPool().evictAll();
    }
}
