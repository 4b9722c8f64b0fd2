package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.internal.concurrent.Platform;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SimulatedPlatformTest {
    static final int PLAYERS = 8;
    static final int TURNS = 50;

    @Test
    void theClockWaitsForAThreadThatIsWokenAndHasNoCoreYet() {
        AtomicBoolean crowded = new AtomicBoolean(true);
        for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
            Platform.threads("crowd")
                    .newThread(() -> {
                        while (crowded.get()) Thread.onSpinWait();
                    })
                    .start();
        }
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            AtomicInteger taken = new AtomicInteger();
            Semaphore turn = new Semaphore(1, true);
            for (int i = 0; i < PLAYERS; i++) time.shared().execute(() -> takeTurns(turn, taken));
            time.pause(Duration.ofSeconds(1));

            assertThat(taken).hasValue(PLAYERS * TURNS);
        } finally {
            crowded.set(false);
        }
    }

    /** Each turn ends by waking another thread and going to sleep, which is when all of them look idle. */
    static void takeTurns(Semaphore turn, AtomicInteger taken) {
        for (int i = 0; i < TURNS; i++) {
            turn.acquireUninterruptibly();
            Thread.yield();
            taken.incrementAndGet();
            turn.release();
        }
    }
}
