package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.auth.SigningInterceptor;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.wire.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The HTTP client, set up so that it decides nothing by itself, and whether it is still open. */
public final class HttpConnections implements AutoCloseable {
    /** An HTTP/2 connection that leaves a ping unanswered until the next one is closed. */
    private static final Duration HTTP2_PING = Duration.ofSeconds(10);

    private final OkHttpClient http;
    private final InterruptWatch interrupts = new InterruptWatch();
    private final boolean owned;
    private volatile boolean closed;

    public HttpConnections(
            Platform platform, @Nullable OkHttpClient given, Endpoint endpoint, @Nullable Duration connectTimeout) {
        owned = given == null;
        OkHttpClient.Builder builder = given != null ? given.newBuilder() : own(endpoint);
        if (given == null || given.socketFactory().equals(SocketFactory.getDefault())) {
            builder.socketFactory(new ChannelSocketFactory());
        }
        if (given == null || given.pingIntervalMillis() == 0) builder.pingInterval(HTTP2_PING);
        if (connectTimeout != null) builder.connectTimeout(connectTimeout);
        // Each call has a timeout of its own; a shorter one for reads would cut off a server that is still working.
        http = builder.readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .followRedirects(false)
                .followSslRedirects(false)
                .retryOnConnectionFailure(false)
                .authenticator(okhttp3.Authenticator.NONE)
                .cache(null)
                .addNetworkInterceptor(new ConnectionGuard())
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

    InterruptWatch interrupts() {
        return interrupts;
    }

    OkHttpClient http() {
        if (closed) throw new IllegalStateException("The TableService is closed");
        return http;
    }

    /** One pooled connection has died, and whatever killed it has probably killed the others. */
    void dropIdle() {
        http.connectionPool().evictAll();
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
