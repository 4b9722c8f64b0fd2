package dev.tablewalk.internal.concurrent;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats a read-modify-write after a short random pause whenever another writer got in first. */
public final class StaleRetry {
    private static final RetryPolicy PAUSES =
            RetryPolicy.defaults().withBackoff(Duration.ofMillis(4), Duration.ofSeconds(1));

    private StaleRetry() {}

    public static <T> T run(Platform platform, Duration deadline, Supplier<T> action) {
        long end = platform.nanoTime() + deadline.toNanos();
        for (int round = 1; ; round++) {
            try {
                return action.get();
            } catch (Final carried) {
                throw carried.failure;
            } catch (StaleEntityException e) {
                Duration pause = PAUSES.delayAfter(round);
                if (pause.toNanos() > end - platform.nanoTime()) throw e;
                platform.pause(pause);
            }
        }
    }

    /** Runs the caller's own code within an action. A conflict that it meets concerns another row, so it ends the loop. */
    public static <T> T callersStep(Supplier<T> step) {
        try {
            return step.get();
        } catch (StaleEntityException e) {
            throw giveUp(e);
        }
    }

    /** What an action throws to make the loop end with this failure instead of trying again. */
    public static RuntimeException giveUp(TableException failure) {
        return new Final(failure);
    }

    private static final class Final extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final TableException failure;

        Final(TableException failure) {
            super(null, failure, false, false);
            this.failure = failure;
        }
    }
}
