package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableTimeoutException;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.TcpRelay;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pooled connections that the server has closed, or that have gone silent. */
@ExtendWith(EmbeddedTableExtension.class)
class ConnectionsTest {
    EmbeddedTableService server;

    @AutoClose
    TcpRelay front;

    @BeforeEach
    void start(EmbeddedTableService server) throws IOException {
        this.server = server;
        server.put("rows", "p", "r", Map.of());
        front = TcpRelay.tlsTo(URI.create(server.endpoint()).getPort());
    }

    enum Client {
        OWN,
        CALLERS_OVER_TLS,
        CALLERS_SOCKET_FACTORY
    }

    /** With one attempt, so that a dead connection which was charged as one would show. */
    Table connect(Client kind) {
        TableService.Builder builder = Fixtures.connect(server).retryPolicy(RetryPolicy.none());
        if (kind == Client.CALLERS_OVER_TLS) {
            builder.endpoint("https://127.0.0.1:" + front.port() + "/devstoreaccount1")
                    .httpClient(MockedService.trusting()
                            .connectionPool(new ConnectionPool(64, 5, TimeUnit.MINUTES))
                            .build());
        } else if (kind == Client.CALLERS_SOCKET_FACTORY) {
            builder.httpClient(new OkHttpClient.Builder()
                    .socketFactory(new PlainSockets())
                    .connectionPool(new ConnectionPool(64, 5, TimeUnit.MINUTES))
                    .build());
        }
        return builder.build().table("rows");
    }

    void fillThePoolAndCloseIt(Table table, int connections) throws InterruptedException {
        server.faults(Faults.none().latency(Duration.ofMillis(300)));
        Platform.SYSTEM
                .pool("test", connections)
                .invokeAll(Collections.<Callable<Object>>nCopies(connections, () -> table.get("p", "r")))
                .forEach(Tasks::await);
        server.faults(Faults.none());
        assertThat(server.openConnections()).isGreaterThan(4);
        server.closeIdleConnections();
        Await.until(() -> front.openConnections() == 0);
    }

    @ParameterizedTest
    @EnumSource
    void aReadSucceedsAtOnce(Client kind) throws InterruptedException {
        Table table = connect(kind);
        fillThePoolAndCloseIt(table, 32);
        assertThat(table.get("p", "r")).isPresent();
    }

    @ParameterizedTest
    @EnumSource
    void aWriteIsNeverLeftInDoubt(Client kind) throws InterruptedException {
        Table table = connect(kind);
        fillThePoolAndCloseIt(table, 10);
        for (int i = 0; i < 20; i++) {
            table.delete(Fixtures.row("p", "new").withEtag(table.insert(Fixtures.row("p", "new"))));
            server.closeIdleConnections();
            Await.until(() -> front.openConnections() == 0);
        }
        assertThat(table.query().count()).isEqualTo(1);
    }

    @Test
    @Timeout(30)
    void aCertificateThatIsNotTrustedIsNoOutageToWaitOut() {
        Table table = TableService.builder()
                .connectionString(server.connectionString())
                .endpoint("https://127.0.0.1:" + front.port() + "/devstoreaccount1")
                .build()
                .table("rows");
        assertThat(catchThrowableOfType(TableException.class, table.query().scan()::count)
                        .attempts())
                .isEqualTo(1);
    }

    @Test
    void aShortTimeoutLeavesThePoolAlone() throws InterruptedException {
        ConnectionPool pool = new ConnectionPool(64, 5, TimeUnit.MINUTES);
        Table table = Fixtures.connect(server)
                .httpClient(new OkHttpClient.Builder().connectionPool(pool).build())
                .build()
                .table("rows");
        server.faults(Faults.none().latency(Duration.ofSeconds(1)));
        Platform.SYSTEM
                .pool("test", 10)
                .invokeAll(Collections.<Callable<Object>>nCopies(10, () -> table.get("p", "r")))
                .forEach(Tasks::await);
        int open = pool.connectionCount();
        assertThatThrownBy(() -> table.withTimeout(Duration.ofMillis(200)).get("p", "r"))
                .isInstanceOf(TableTimeoutException.class);
        assertThat(pool.connectionCount()).isPositive().isGreaterThanOrEqualTo(open - 1);
    }

    @Test
    void nagleIsOffAlsoOnACallersSockets() throws SocketException {
        PlainSockets sockets = new PlainSockets();
        Fixtures.connect(server)
                .httpClient(new OkHttpClient.Builder().socketFactory(sockets).build())
                .build()
                .table("rows")
                .exists();
        assertThat(sockets.made.get(0).getTcpNoDelay()).isTrue();
    }

    @Test
    void aWriteThatBrokeOffHalfWayIsNotInDoubt() throws IOException {
        try (ServerSocket rude = new ServerSocket()) {
            rude.setReceiveBufferSize(4096);
            rude.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Platform.SYSTEM.pool("test", 1).submit(() -> {
                try (Socket socket = rude.accept()) {
                    socket.setSoLinger(true, 0);
                    return socket.getInputStream().readNBytes(1000);
                }
            });
            PlainSockets small = new PlainSockets();
            small.sendBufferBytes = 4096;
            Table table = Fixtures.connect(server)
                    .endpoint("http://127.0.0.1:" + rude.getLocalPort())
                    .httpClient(new OkHttpClient.Builder().socketFactory(small).build())
                    .retryPolicy(RetryPolicy.none())
                    .build()
                    .table("rows");
            assertThatThrownBy(() -> table.insert(LargeRowsTest.row("p", "r", 900)))
                    .isExactlyInstanceOf(TableException.class)
                    .hasMessageContaining("broke");
        }
    }

    @Test
    @Timeout(60)
    void aSilentHttp2ConnectionIsReplaced() throws IOException {
        MockedService.reply(MockedService.page(1));
        try (TcpRelay relay = TcpRelay.to(MockedService.MOCK.port())) {
            OkHttpClient http2 = new OkHttpClient.Builder()
                    .protocols(List.of(okhttp3.Protocol.H2_PRIOR_KNOWLEDGE))
                    .build();
            Table table = MockedService.client()
                    .endpoint("http://127.0.0.1:" + relay.port())
                    .httpClient(http2)
                    .attemptTimeout(Duration.ofSeconds(2))
                    .retryPolicy(Fixtures.QUICK.withMaxAttempts(2))
                    .build()
                    .table("rows");
            Await.until(() -> catchThrowable(table::exists) == null);
            relay.silenceOpenConnections();
            assertThat(table.exists()).isTrue();
        }
    }

    /** A factory of a caller's own, whose sockets have no channel. */
    static final class PlainSockets extends javax.net.SocketFactory {
        final List<Socket> made = new CopyOnWriteArrayList<>();
        int sendBufferBytes;

        @Override
        public Socket createSocket() throws SocketException {
            Socket socket = new Socket();
            if (sendBufferBytes > 0) socket.setSendBufferSize(sendBufferBytes);
            made.add(socket);
            return socket;
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
