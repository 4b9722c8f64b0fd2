package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.concurrent.RateLimiter;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * What a request is part of. Immutable.
 *
 * @param job null for a single call
 * @param partition the one that a job's query is believed to read, for pacing
 * @param timeout null unless the table has one
 * @param callEnd the end of the whole call, where its requests may run on other threads
 * @param parsing limits how many pages are parsed at once, or null for no limit
 * @param stopsAtDoubt whether a write ends with the first attempt that may have been applied
 * @param cap spaces out the pages of queries, or null if the caller set no rate
 */
public record CallScope(
        @Nullable JobControl job,
        String partition,
        @Nullable CallTimeout timeout,
        OptionalLong callEnd,
        @Nullable Semaphore parsing,
        boolean stopsAtDoubt,
        @Nullable RateLimiter cap) {
    public static final CallScope SINGLE = new CallScope(null, "", null, OptionalLong.empty(), null, false, null);

    CallScope withJob(JobControl changed) {
        return new CallScope(changed, partition, timeout, callEnd, parsing, stopsAtDoubt, cap);
    }

    CallScope withPartition(String key) {
        return new CallScope(job, key, timeout, callEnd, parsing, stopsAtDoubt, cap);
    }

    CallScope withParsing(Semaphore turns) {
        return new CallScope(job, partition, timeout, callEnd, turns, stopsAtDoubt, cap);
    }

    CallScope withTimeout(CallTimeout changed) {
        return new CallScope(job, partition, changed, callEnd, parsing, stopsAtDoubt, cap);
    }

    CallScope beginningAt(long now) {
        return timeout == null || callEnd.isPresent()
                ? this
                : new CallScope(
                        job, partition, timeout, OptionalLong.of(timeout.deadline(now)), parsing, stopsAtDoubt, cap);
    }

    /** The end of the whole call that a request which begins now is part of, or a time that never comes. A job is no one call, but each of a job's separate calls is. */
    long end(long now) {
        boolean isCall = job == null || job.isOfSeparateCalls();
        return callEnd.orElse(timeout != null && isCall ? timeout.deadline(now) : now + Long.MAX_VALUE / 2);
    }

    CallScope stoppingAtDoubt() {
        return new CallScope(job, partition, timeout, callEnd, parsing, true, cap);
    }

    CallScope withCap(RateLimiter rate) {
        return new CallScope(job, partition, timeout, callEnd, parsing, stopsAtDoubt, rate);
    }
}
