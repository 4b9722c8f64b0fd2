package dev.tablewalk.testkit.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/**
 * A small HTTP/1.1 server with a thread for each connection. The JDK's own cannot turn off Nagle's algorithm without
 * a JVM-wide property, and the faults need the socket itself.
 */
public final class HttpServer implements AutoCloseable {
    private static final int MAX_BODY = 4 * 1024 * 1024;

    /** Answers one request, and says whether the connection may be used again. */
    public interface Handler {
        boolean handle(HttpRequest request, OutputStream out) throws IOException, InterruptedException;
    }

    private final ServerSocket server = new ServerSocket();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();

    /** Those whose reply is on its last bytes. */
    private final Set<Socket> replying = ConcurrentHashMap.newKeySet();

    /** Those that wait for a request. Whoever removes one from here decides what becomes of it. */
    private final Set<Socket> idle = ConcurrentHashMap.newKeySet();

    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "embedded-table-service");
        thread.setDaemon(true);
        return thread;
    });

    public HttpServer(int port) throws IOException {
        try {
            server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 1024);
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    public void start(Handler handler) {
        threads.execute(() -> {
            while (!server.isClosed()) {
                try {
                    Socket socket = server.accept();
                    connections.add(socket);
                    if (server.isClosed()) {
                        socket.close();
                    } else {
                        threads.execute(() -> serve(socket, handler));
                    }
                } catch (IOException | RejectedExecutionException e) {
                    // Closing ends the loop; anything else concerns one connection alone.
                }
            }
        });
    }

    public int port() {
        return server.getLocalPort();
    }

    public int openConnections() {
        return connections.size();
    }

    /** Closes the connections that have no request under way, without a word to their clients. */
    public void closeIdleConnections() throws IOException {
        for (Socket socket : List.copyOf(connections)) {
            // A reply may have reached its client an instant before its thread is back here.
            for (int i = 0; i < 100 && replying.contains(socket); i++) LockSupport.parkNanos(100_000);
            if (idle.remove(socket)) {
                socket.close();
                connections.remove(socket);
            }
        }
    }

    /** Waits for the first byte of a request, and says whether the connection is still to be served. */
    private boolean awaitRequest(Socket socket, InputStream in) throws IOException {
        idle.add(socket);
        replying.remove(socket);
        in.mark(1);
        boolean more = in.read() >= 0;
        in.reset();
        return idle.remove(socket) && more;
    }

    private void serve(Socket socket, Handler handler) {
        try (socket) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            OutputStream out = new BufferedOutputStream(socket.getOutputStream(), 64 * 1024) {
                @Override
                public synchronized void flush() throws IOException {
                    replying.add(socket);
                    super.flush();
                }
            };
            boolean open = true;
            while (open && awaitRequest(socket, in)) {
                try {
                    HttpRequest request = HttpRequest.readHead(in);
                    if (request.header("Expect") != null) write(new HttpResponse(100), out, 0);
                    request.setBody(readBody(request, in));
                    open = handler.handle(request, out)
                            && !request.headerOrEmpty("Connection").equalsIgnoreCase("close");
                } catch (ServiceError unreadable) {
                    write(unreadable.response().header("Connection", "close"), out, Long.MAX_VALUE);
                    open = false;
                }
            }
        } catch (IOException | InterruptedException e) {
            // The client left, or the service is closing.
        } finally {
            idle.remove(socket);
            replying.remove(socket);
            connections.remove(socket);
        }
    }

    private static byte[] readBody(HttpRequest request, InputStream in) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            if (request.headerOrEmpty("Transfer-Encoding").equalsIgnoreCase("chunked")) {
                int size;
                while ((size = Integer.parseInt(
                                HttpRequest.readLine(in).split(";", -1)[0].strip(), 16))
                        != 0) {
                    copy(in, size, body);
                    HttpRequest.readLine(in);
                }
                HttpRequest.readHeaders(in);
            } else {
                copy(in, Integer.parseInt(requireNonNullElse(request.header("Content-Length"), "0")), body);
            }
        } catch (IllegalArgumentException e) {
            throw ServiceError.bad("InvalidHeaderValue", "Bad body length.");
        }
        if (body.size() > MAX_BODY) {
            throw new ServiceError(
                    413,
                    "RequestBodyTooLarge",
                    "The request body is too large and exceeds the maximum permissible limit.");
        }
        return body.toByteArray();
    }

    /** Reads past the limit without keeping it, so the client finishes sending and sees the 413. */
    private static void copy(InputStream in, int size, ByteArrayOutputStream body) throws IOException {
        byte[] kept = in.readNBytes(Math.min(size, MAX_BODY + 1 - body.size()));
        body.writeBytes(kept);
        in.skipNBytes(size - kept.length);
    }

    /** Announces the whole body and sends at most {@code bodyBytes} of it. */
    public static void write(HttpResponse response, OutputStream out, long bodyBytes) throws IOException {
        if (response.status() == 204) response.withLength();
        boolean chunked = response.status() >= 200 && !response.headerNames().contains("Content-Length");
        if (chunked) response.header("Transfer-Encoding", "chunked");
        long length = response.length();
        out.write((response.head() + (chunked ? Long.toHexString(length) + "\r\n" : "")).getBytes(ISO_8859_1));
        long left = bodyBytes;
        for (byte[] piece : response.body()) {
            int size = (int) Math.min(left, piece.length);
            out.write(piece, 0, size);
            left -= size;
        }
        if (chunked && bodyBytes >= length) out.write((length == 0 ? "\r\n" : "\r\n0\r\n\r\n").getBytes(ISO_8859_1));
        out.flush();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
        for (Socket socket : connections) socket.close();
    }
}
