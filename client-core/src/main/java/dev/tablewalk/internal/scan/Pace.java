package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.ThrottleControl;
import java.util.function.Predicate;

/**
 * What throttling allows during one round of scheduling.
 *
 * @param admits says whether a request for a partition should start, and counts it if so
 * @param isHot whether a partition is being slowed, so that more ranges inside it would gain nothing
 * @param backlogged whether requests are queuing for the whole job's rate
 */
record Pace(Predicate<String> admits, Predicate<String> isHot, boolean backlogged) {
    static final Pace FREE = new Pace(partition -> true, partition -> false, false);

    static Pace of(ThrottleControl throttle) {
        return new Pace(throttle.admissions(), throttle::isHot, throttle.isBacklogged());
    }
}
