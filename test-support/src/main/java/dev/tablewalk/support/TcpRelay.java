package dev.tablewalk.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Passes connections on to another loopback port. When either side closes, so does the other. */
public final class TcpRelay implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        return thread;
    });

    private TcpRelay(ServerSocket listener, int targetPort) {
        this.listener = listener;
        threads.execute(() -> accept(targetPort));
    }

    public static TcpRelay to(int port) throws IOException {
        return new TcpRelay(new ServerSocket(0, 100, InetAddress.getLoopbackAddress()), port);
    }

    /** Puts HTTPS, with the certificate of {@link Tls}, in front of a plain server. */
    public static TcpRelay tlsTo(int port) throws IOException {
        return new TcpRelay(
                Tls.serverContext()
                        .getServerSocketFactory()
                        .createServerSocket(0, 100, InetAddress.getLoopbackAddress()),
                port);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int openConnections() {
        return open.size();
    }

    /** From now on, drops all that is sent over the connections that are open, as a firewall that has forgotten them does. */
    public void silenceOpenConnections() {
        silenced.addAll(open);
    }

    private void accept(int targetPort) {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                client.setTcpNoDelay(true);
                target.setTcpNoDelay(true);
                open.add(client);
                threads.execute(() -> pump(client, target, client));
                threads.execute(() -> pump(target, client, client));
            }
        } catch (IOException e) {
            // The relay was closed.
        }
    }

    private void pump(Socket from, Socket to, Socket client) {
        try (from;
                to) {
            byte[] buffer = new byte[1 << 16];
            for (int read = from.getInputStream().read(buffer);
                    read >= 0;
                    read = from.getInputStream().read(buffer)) {
                if (!silenced.contains(client)) to.getOutputStream().write(buffer, 0, read);
            }
        } catch (IOException e) {
            // The other direction has closed both.
        } finally {
            if (client.isClosed()) open.remove(client);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : open) socket.close();
    }
}
