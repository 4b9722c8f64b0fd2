package dev.tablewalk.mapper;

import dev.tablewalk.TableService;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.auth.SigningInterceptor;
import dev.tablewalk.internal.concurrent.Platform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Lets several clients' requests reach a service one at a time, and checks the tables after each write. By seeded chance it stalls a request while others
 * pass, loses it or its reply, delivers it late or twice, or kills its client before or after it.
 */
final class FaultyNetwork {
    /** The end of a process: none of its later requests leaves. */
    static final class Crash extends RuntimeException {}

    /** One process, which starts again after each crash. */
    final class Client {
        final TableService service;
        private final Random dice;
        private volatile boolean dead;

        private Client(long seed) {
            dice = new Random(seed);
            service = TableService.builder()
                    .connectionString(connectionString)
                    .retryPolicy(RetryPolicy.defaults().withBackoff(Duration.ofMillis(1), Duration.ofMillis(2)))
                    .httpClient(new OkHttpClient.Builder()
                            .addInterceptor(this::send)
                            .build())
                    .build();
        }

        void restart() {
            dead = false;
        }

        private Response send(Interceptor.Chain chain) throws IOException {
            Request request = repeatable(chain.request());
            if (dice.nextInt(5) == 0) stall(dice.nextInt(60));
            int fate = dice.nextInt(100);
            if (fate == 0) dead = true;
            if (dead) throw new Crash();
            // No client could keep the second copy of an unconditional write from being applied.
            if (fate < 6 && request.body() != null && (fate > 3 || needsOneVersion(request))) late.add(request);
            if (fate < 8 && fate > 3) return StampedTest.timedOut(chain);
            Response reply = deliver(request);
            if (fate == 99) dead = true;
            if (dead) throw new Crash();
            if (dice.nextInt(10) == 0) deliverLate();
            return fate < 3 || fate > 95 ? StampedTest.timedOut(chain) : reply;
        }
    }

    private final String connectionString;
    private final Consumer<String> afterWrite;
    private final OkHttpClient wire = new OkHttpClient.Builder()
            .addNetworkInterceptor(new SigningInterceptor(Platform.SYSTEM))
            .build();
    private final Queue<Request> late = new ConcurrentLinkedQueue<>();
    private final ExecutorService service = Executors.newSingleThreadExecutor(Platform.threads("network"));
    final AtomicLong requests = new AtomicLong();
    final List<Throwable> violations = new CopyOnWriteArrayList<>();

    /** {@code afterWrite} gets the body of each write that was applied, while no other request runs. */
    FaultyNetwork(String connectionString, Consumer<String> afterWrite) {
        this.connectionString = connectionString;
        this.afterWrite = afterWrite;
    }

    /** Runs the actors side by side, each again and again, until this many requests have been made or a check has failed. */
    void run(long seed, long length, List<BiConsumer<TableService, Random>> actors) throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        List<Callable<Object>> loops = IntStream.range(0, actors.size())
                .mapToObj(i -> Executors.callable(() -> {
                    Client client = new Client(seed * 1000 + i);
                    Random choices = new Random(seed * 2000 + i);
                    while (requests.get() < length && violations.isEmpty()) {
                        client.restart();
                        try {
                            actors.get(i).accept(client.service, choices);
                        } catch (RuntimeException | AssertionError e) {
                            if (!client.dead) violations.add(e);
                        }
                    }
                }))
                .toList();
        for (Future<Object> loop : pool.invokeAll(loops)) loop.get();
        pool.shutdown();
        while (!late.isEmpty()) deliverLate();
        if (!violations.isEmpty()) throw new AssertionError("After " + requests + " requests", violations.get(0));
    }

    private static okio.Buffer bodyOf(Request request) throws IOException {
        okio.Buffer body = new okio.Buffer();
        if (request.body() != null) request.body().writeTo(body);
        return body;
    }

    private static Request repeatable(Request request) throws IOException {
        if (request.body() == null) return request;
        return request.newBuilder()
                .method(
                        request.method(),
                        RequestBody.create(
                                bodyOf(request).readByteArray(), request.body().contentType()))
                .build();
    }

    private static boolean needsOneVersion(Request request) throws IOException {
        return (request.headers() + bodyOf(request).readUtf8()).contains("If-Match: W/");
    }

    private void stall(int others) {
        long until = requests.get() + others;
        for (int waits = 0; requests.get() < until && waits < 2 * others; waits++) LockSupport.parkNanos(500_000);
    }

    private void deliverLate() {
        Request request = late.poll();
        if (request != null) deliver(request);
    }

    /** On a thread of its own, since no interrupt calls back a request that has left. */
    private Response deliver(Request request) {
        return CompletableFuture.supplyAsync(() -> deliverNow(request), service).join();
    }

    private Response deliverNow(Request request) {
        requests.incrementAndGet();
        try (Response reply = wire.newCall(request).execute()) {
            boolean applied = reply.isSuccessful()
                    && !reply.peekBody(Long.MAX_VALUE).string().contains("HTTP/1.1 4");
            if (applied && !request.method().equals("GET")) check(request);
            return reply.newBuilder().body(reply.peekBody(Long.MAX_VALUE)).build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void check(Request request) throws IOException {
        try {
            afterWrite.accept(bodyOf(request).readUtf8());
        } catch (AssertionError e) {
            violations.add(e);
        }
    }
}
