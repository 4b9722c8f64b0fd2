package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.auth.SignatureChecker;
import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultInjector;
import dev.tablewalk.testkit.internal.fault.FaultPlan;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.HttpServer;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Takes one request through the faults and the router, and sends the response. Thread-safe. */
public final class RequestHandler implements HttpServer.Handler {
    private final Account account;
    private final AtomicLong requests = new AtomicLong();
    private volatile FaultInjector injector = new FaultInjector(FaultPlan.none(0));

    public RequestHandler(Account account) {
        this.account = account;
    }

    /** Replaces the faults, from the next request on. */
    public void inject(FaultPlan plan) {
        injector = new FaultInjector(plan);
    }

    public long requestCount() {
        return requests.get();
    }

    public void resetRequestCount() {
        requests.set(0);
    }

    @Override
    public boolean handle(HttpRequest request, OutputStream out) throws IOException, InterruptedException {
        requests.incrementAndGet();
        FaultInjector faults = injector;
        TimeUnit.NANOSECONDS.sleep(faults.plan().latency().toNanos());
        HttpResponse response;
        try {
            if (faults.strikes(Fault.THROTTLING)) throw new ServiceError(503, "ServerBusy", "The server is busy.");
            response = Router.route(request, account, faults);
        } catch (ServiceError error) {
            response = error.response();
        }
        boolean wrote = !request.method().equals("GET") && response.status() < 300;
        if (wrote && faults.strikes(Fault.LOST_REPLY)) return false;
        response.header("Date", SignatureChecker.HTTP_DATE.format(faults.now()))
                .header("x-ms-request-id", UUID.randomUUID().toString())
                .header("x-ms-version", "2020-12-06");
        boolean cut = response.length() > 0 && faults.strikes(Fault.CUT_BODY);
        HttpServer.write(response, out, cut ? faults.cutPosition(response.length()) : Long.MAX_VALUE);
        return !cut;
    }
}
