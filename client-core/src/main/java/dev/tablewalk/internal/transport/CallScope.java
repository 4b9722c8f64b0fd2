package dev.tablewalk.internal.transport;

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
 */
public record CallScope(
        @Nullable JobControl job,
        String partition,
        @Nullable CallTimeout timeout,
        OptionalLong callEnd,
        @Nullable Semaphore parsing,
        boolean stopsAtDoubt) {
    public static final CallScope SINGLE = new CallScope(null, "", null, OptionalLong.empty(), null, false);

    CallScope withJob(JobControl changed) {
        return new CallScope(changed, partition, timeout, callEnd, parsing, stopsAtDoubt);
    }

    CallScope withPartition(String key) {
        return new CallScope(job, key, timeout, callEnd, parsing, stopsAtDoubt);
    }

    CallScope withParsing(Semaphore turns) {
        return new CallScope(job, partition, timeout, callEnd, turns, stopsAtDoubt);
    }

    CallScope withTimeout(CallTimeout changed) {
        return new CallScope(job, partition, changed, callEnd, parsing, stopsAtDoubt);
    }

    CallScope beginningAt(long now) {
        return timeout == null || callEnd.isPresent()
                ? this
                : new CallScope(job, partition, timeout, OptionalLong.of(timeout.deadline(now)), parsing, stopsAtDoubt);
    }

    /** The end of the whole call, or a time that never comes. */
    long end(long now) {
        return bound(now + Long.MAX_VALUE / 2, now);
    }

    /** The earlier of this time and the end of the whole call. A job is no one call, unless it was begun as one. */
    long bound(long deadline, long now) {
        long end = callEnd.orElse(timeout == null || job != null ? deadline : timeout.deadline(now));
        return end - deadline < 0 ? end : deadline;
    }

    CallScope stoppingAtDoubt() {
        return new CallScope(job, partition, timeout, callEnd, parsing, true);
    }
}
