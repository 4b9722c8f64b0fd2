package dev.tablewalk.testkit.internal.fault;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Decides when the faults of a plan strike. Thread-safe. */
public final class FaultInjector {
    private final FaultPlan plan;
    private final CapacityMeter capacity;
    private final Random random;
    private final AtomicLong strikes = new AtomicLong();

    public FaultInjector(FaultPlan plan, InstantSource clock) {
        this.plan = plan;
        Instant start = clock.instant();
        capacity = new CapacityMeter(
                plan.capacity(), () -> Duration.between(start, clock.instant()).toNanos());
        // Random's first draws are alike for seeds that are close; this spreads them.
        this.random = new Random(new SplittableRandom(plan.seed()).nextLong());
    }

    public FaultPlan plan() {
        return plan;
    }

    public CapacityMeter capacity() {
        return capacity;
    }

    public boolean strikes(Fault fault) {
        double chance = plan.chances().getOrDefault(fault, 0.0);
        return chance > 0 && random.nextDouble() < chance && strikes.getAndIncrement() < plan.maxStrikes();
    }

    /** How many rows the next page may hold. */
    public int pageSize(int asked) {
        if (strikes(Fault.EMPTY_PAGE)) return 0;
        return strikes(Fault.SHORT_PAGE) ? 1 + random.nextInt(asked) : asked;
    }

    public void shuffleIfUnsorted(List<?> page) {
        if (!plan.unsorted() || page.size() < 3) return;
        // The page was read backwards. Its greatest key stays first, so that chance never puts it in order.
        Collections.shuffle(page.subList(1, page.size()), random);
    }

    /** How many bytes of a body are sent before the connection is cut. */
    public long cutPosition(long length) {
        return random.nextLong(length);
    }

    /** The time on the service's clock, which may be set wrong. */
    public Instant now() {
        return Instant.now().plus(plan.clockOffset());
    }
}
