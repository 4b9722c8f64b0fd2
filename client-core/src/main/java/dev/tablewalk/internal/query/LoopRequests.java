package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.TableException;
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
    private boolean lastStepFailed;
    private @Nullable JobControl job;

    /** A call that returns one page, such as {@code first()}, never becomes a job. */
    LoopRequests(TableApi api, boolean becomesJob) {
        single = api;
        this.becomesJob = becomesJob;
    }

    /** Takes the loop one page further. The deadline runs from now, since the reader may have been away for any time. */
    <T> T step(Function<TableApi, T> fetch) {
        if (pastFirstPage && becomesJob && job == null && !single.isInJob()) {
            job = new JobControl(single, waiting -> {});
        }
        if (job == null) {
            T result = fetch.apply(single);
            pastFirstPage = true;
            return result;
        }
        boolean readAheadGaveUp = job.isOutOfTime() && !lastStepFailed;
        job.onIdle();
        lastStepFailed = true;
        T result;
        try {
            result = fetch.apply(single.inJob(job));
        } catch (TableException e) {
            if (!readAheadGaveUp) throw e;
            // That failure is old news.
            return step(fetch);
        }
        lastStepFailed = false;
        return result;
    }
}
