package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.pace.JobPace;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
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
 * @param pace null for a single call without a cap
 * @param urgent whether a request that is waiting for the pace should pass those before it
 * @param permit runs before each attempt, and throws if that must not be sent
 */
public record CallScope(
        @Nullable JobControl job,
        String partition,
        @Nullable CallTimeout timeout,
        OptionalLong callEnd,
        @Nullable Semaphore parsing,
        boolean stopsAtDoubt,
        @Nullable JobPace pace,
        BooleanSupplier urgent,
        Runnable permit) {
    public static final CallScope SINGLE =
            new CallScope(null, "", null, OptionalLong.empty(), null, false, null, () -> false, () -> {});

    CallScope withJob(JobControl changed) {
        return new CallScope(changed, partition, timeout, callEnd, parsing, stopsAtDoubt, pace, urgent, permit);
    }

    CallScope withPartition(String key) {
        return new CallScope(job, key, timeout, callEnd, parsing, stopsAtDoubt, pace, urgent, permit);
    }

    CallScope withParsing(Semaphore turns) {
        return new CallScope(job, partition, timeout, callEnd, turns, stopsAtDoubt, pace, urgent, permit);
    }

    CallScope withTimeout(CallTimeout changed) {
        return new CallScope(job, partition, changed, callEnd, parsing, stopsAtDoubt, pace, urgent, permit);
    }

    CallScope beginningAt(long now) {
        return timeout == null || callEnd.isPresent()
                ? this
                : new CallScope(
                        job,
                        partition,
                        timeout,
                        OptionalLong.of(timeout.deadline(now)),
                        parsing,
                        stopsAtDoubt,
                        pace,
                        urgent,
                        permit);
    }

    /** The end of the whole call that a request which begins now is part of, or a time that never comes. A job is no one call, but each of a job's separate calls is. */
    long end(long now) {
        boolean isCall = job == null || job.isOfSeparateCalls();
        return callEnd.orElse(timeout != null && isCall ? timeout.deadline(now) : now + Long.MAX_VALUE / 2);
    }

    CallScope stoppingAtDoubt() {
        return new CallScope(job, partition, timeout, callEnd, parsing, true, pace, urgent, permit);
    }

    CallScope withPace(JobPace changed) {
        return new CallScope(job, partition, timeout, callEnd, parsing, stopsAtDoubt, changed, urgent, permit);
    }

    CallScope urgentWhen(BooleanSupplier condition) {
        return new CallScope(job, partition, timeout, callEnd, parsing, stopsAtDoubt, pace, condition, permit);
    }

    CallScope withPermit(Runnable changed) {
        return new CallScope(job, partition, timeout, callEnd, parsing, stopsAtDoubt, pace, urgent, changed);
    }
}
