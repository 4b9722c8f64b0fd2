package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Connection;
import okhttp3.Interceptor;
import okhttp3.Protocol;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Looks at each connection just before a request is written to it. A new one has Nagle's algorithm turned off, which would
 * hold the end of a long request back for about 40 ms. A pooled one is checked before a write: if the server has closed it,
 * the write has provably not left, whereas afterwards its outcome would be unknown.
 */
final class ConnectionGuard implements Interceptor {
    /** The connection that one attempt got. It travels with the request. */
    static final class Use {
        private volatile @Nullable Connection connection;
        private volatile AtomicLong replies = new AtomicLong();
        private volatile long repliesBefore;
        private volatile boolean reused;

        boolean wasReused() {
            return reused;
        }

        /**
         * Closes the connection unless some reply has come over it since the attempt began. HTTP/2 would otherwise keep a
         * silent connection, and send every retry into it.
         */
        void closeIfSilent() {
            Connection used = connection;
            if (used != null && replies.get() == repliesBefore) close(used.socket());
        }
    }

    /** How many replies each connection has carried. */
    private final Map<Connection, AtomicLong> known = Collections.synchronizedMap(new WeakHashMap<>());

    @Override
    public Response intercept(Chain chain) throws IOException {
        Connection connection = requireNonNull(chain.connection());
        Use use = requireNonNullElse(chain.request().tag(Use.class), new Use());
        AtomicLong fresh = new AtomicLong();
        AtomicLong earlier = known.putIfAbsent(connection, fresh);
        use.connection = connection;
        use.replies = requireNonNullElse(earlier, fresh);
        use.repliesBefore = use.replies.get();
        use.reused = earlier != null;
        if (earlier == null) {
            turnOffNagle(connection.socket());
        } else if (chain.request().body() != null
                && connection.protocol() == Protocol.HTTP_1_1
                && !isOpen(connection.socket())) {
            close(connection.socket());
            throw new EOFException("the server had closed the connection");
        }
        Response response = chain.proceed(chain.request());
        use.replies.incrementAndGet();
        return response;
    }

    private static void turnOffNagle(Socket socket) {
        try {
            socket.setTcpNoDelay(true);
        } catch (SocketException | UnsupportedOperationException e) {
            // A caller's own kind of socket may lack the option, and a broken one fails by itself.
        }
    }

    /** An idle HTTP/1.1 connection has nothing to read. Anything there is the server's farewell. */
    private static boolean isOpen(Socket socket) {
        SocketChannel channel = socket.getChannel();
        try {
            if (channel == null) return timesOut(socket);
            channel.configureBlocking(false);
            try {
                return channel.read(ByteBuffer.allocate(1)) == 0;
            } finally {
                channel.configureBlocking(true);
            }
        } catch (IOException e) {
            return false;
        }
    }

    /** For the sockets of a caller's own factory, the check costs a millisecond. */
    private static boolean timesOut(Socket socket) throws IOException {
        int timeout = socket.getSoTimeout();
        socket.setSoTimeout(1);
        try {
            socket.getInputStream().read();
            return false;
        } catch (SocketTimeoutException e) {
            return true;
        } finally {
            socket.setSoTimeout(timeout);
        }
    }

    private static void close(Socket socket) {
        try {
            // Closing the channel cannot block, as TLS's farewell to a silent server could.
            requireNonNullElse((Closeable) socket.getChannel(), socket).close();
        } catch (IOException e) {
            // It is being thrown away.
        }
    }
}
