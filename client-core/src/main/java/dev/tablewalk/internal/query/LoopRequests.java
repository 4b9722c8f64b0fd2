package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says what a loop's requests are part of. The first page is a single call, so that a wrong address or an outage shows soon.
 * A loop that has gone further has work to lose, so from then on it is a job and waits out trouble. Not thread-safe.
 */
final class LoopRequests {
    private final TableApi single;
    private final boolean becomesJob;
    private boolean pastFirstPage;
    private @Nullable TableApi job;

    /** A call that returns one page, such as {@code first()}, never becomes a job. */
    LoopRequests(TableApi api, boolean becomesJob) {
        single = api;
        this.becomesJob = becomesJob;
    }

    /** Takes the loop one page further. After a failure, asking again has the whole deadline anew. */
    <T> T step(Function<TableApi, T> fetch) {
        if (pastFirstPage && becomesJob && job == null && !single.isInJob()) {
            job = single.inJob(new JobControl(single, waiting -> {}));
        }
        try {
            T result = fetch.apply(requireNonNullElse(job, single));
            pastFirstPage = true;
            return result;
        } catch (RuntimeException e) {
            job = null;
            throw e;
        }
    }
}
