package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.fault.FaultPlan;
import dev.tablewalk.testkit.internal.fault.Quirk;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.HttpServer;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.CorsRule;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Takes one request through the faults and the router, and sends the response. Thread-safe. */
public final class RequestHandler implements HttpServer.Handler {
    /** What becomes of a request during an outage. */
    public enum Failing {
        DISCONNECT,
        BUSY,
        SILENCE
    }

    private record Downtime(Failing how, Instant until) {}

    private static final Downtime NO_DOWNTIME = new Downtime(Failing.BUSY, Instant.MIN);

    private final Account account;
    private final RequestLog log = new RequestLog();
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong throttled = new AtomicLong();
    private volatile InstantSource clock = InstantSource.system();
    private volatile FaultInjector injector = new FaultInjector(FaultPlan.none(0), clock);
    private volatile Downtime downtime = NO_DOWNTIME;

    public RequestHandler(Account account) {
        this.account = account;
        inject(FaultPlan.none(0));
    }

    /** Replaces the faults, from the next request on. */
    public void inject(FaultPlan plan) {
        injector = new FaultInjector(
                account.isCosmos() ? plan.with(Quirk.UNSORTED).with(Quirk.STRICT_NEGATION) : plan, clock);
    }

    public void useClock(InstantSource replacement) {
        clock = replacement;
        downtime = NO_DOWNTIME;
        inject(injector.plan());
    }

    public void startOutage(Failing how, Duration length) {
        downtime = new Downtime(how, clock.instant().plus(length));
    }

    public RequestLog log() {
        return log;
    }

    public long requestCount() {
        return requests.get();
    }

    public long throttledCount() {
        return throttled.get();
    }

    public void reset() {
        inject(FaultPlan.none(0));
        downtime = NO_DOWNTIME;
        requests.set(0);
        throttled.set(0);
        log.clear();
        account.rowsExamined().reset();
    }

    private boolean isDown(Failing how) {
        Downtime current = downtime;
        return current.how == how && clock.instant().isBefore(current.until);
    }

    @Override
    public boolean handle(HttpRequest request, OutputStream out) throws IOException, InterruptedException {
        requests.incrementAndGet();
        FaultInjector faults = injector;
        if (isDown(Failing.DISCONNECT) || isDown(Failing.SILENCE)) {
            while (isDown(Failing.SILENCE)) Thread.sleep(20);
            return false;
        }
        TimeUnit.NANOSECONDS.sleep(faults.plan().latency().toNanos());
        String id = UUID.randomUUID().toString();
        RequestLog.Notes notes = new RequestLog.Notes();
        List<CorsRule> cors = account.properties().cors();
        HttpResponse response;
        ServiceError error = null;
        try {
            if (isDown(Failing.BUSY) || faults.strikes(Fault.THROTTLING)) throw ServiceError.busy();
            response = request.method().equals("OPTIONS")
                    ? CrossOrigin.preflight(request, cors)
                    : Router.route(request, id, account, faults, notes);
        } catch (ServiceError refusal) {
            error = account.isCosmos() ? refusal.onCosmos() : refusal;
            response = error.response(request, id);
        }
        log.add(request.verb(), notes, response.status());
        if (response.status() == 503 || response.status() == 429) throttled.incrementAndGet();
        boolean wrote = !request.method().equals("GET") && response.status() < 300;
        if (wrote && faults.strikes(Fault.LOST_REPLY)) return false;
        ReplyHeaders.addAll(response, request, error, id, faults.now());
        CrossOrigin.addHeaders(response, request, cors);
        boolean cut = response.length() > 0 && faults.strikes(Fault.CUT_BODY);
        HttpServer.write(response, out, cut ? faults.cutPosition(response.length()) : Long.MAX_VALUE);
        return !cut;
    }
}
