package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Says what a loop's requests are part of. Until one is answered they give up as single calls do, so that a wrong
 * address or an outage shows soon. A loop that has gone further has work to lose, so from then on it is a job and waits
 * out trouble. Not thread-safe.
 */
final class LoopRequests {
    private final TableApi api;
    private final @Nullable JobControl job;
    private boolean lastStepFailed;

    LoopRequests(TableApi api) {
        this(api, true, waiting -> {});
    }

    /** A call that returns one page, such as {@code first()}, never becomes a job. */
    LoopRequests(TableApi api, boolean becomesJob, Consumer<Waiting> onWaiting) {
        job = becomesJob && !api.isInJob() ? JobControl.onceAnswered(api, onWaiting) : null;
        this.api = job == null ? api : api.inJob(job);
    }

    /** Takes the loop one page further. The deadline runs from now, since the reader may have been away for any time. */
    <T> T step(Function<TableApi, T> fetch) {
        if (job == null) return fetch.apply(api);
        boolean readAheadGaveUp = job.isOutOfTime() && !lastStepFailed;
        job.onIdle();
        lastStepFailed = true;
        T result;
        try {
            result = fetch.apply(api);
        } catch (TableException e) {
            if (!readAheadGaveUp) throw e;
            // That failure is old news.
            return step(fetch);
        }
        lastStepFailed = false;
        return result;
    }
}
