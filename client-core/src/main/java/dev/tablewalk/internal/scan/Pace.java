package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.ThrottleControl;
import java.util.function.Predicate;

/**
 * What throttling allows during one round of scheduling.
 *
 * @param admits says whether a request for a partition should start, and counts it if so
 * @param isHot whether a partition is being slowed, so that more ranges inside it would gain nothing
 * @param backlogged whether requests are queuing for the whole job's rate
 * @param partitionsLimited whether any large partition is likely to be slowed once it is read
 */
record Pace(Predicate<String> admits, Predicate<String> isHot, boolean backlogged, boolean partitionsLimited) {
    static final Pace FREE = new Pace(partition -> true, partition -> false, false, false);

    static Pace of(ThrottleControl throttle) {
        return new Pace(
                throttle.admissions(), throttle::isHot, throttle.isBacklogged(), throttle.partitionsHaveLimits());
    }
}
