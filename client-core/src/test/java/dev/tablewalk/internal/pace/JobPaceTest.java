package dev.tablewalk.internal.pace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.SimulatedPlatform;
import dev.tablewalk.spi.JobSettings;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobPaceTest {
    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    final PaceController controller = new PaceController(time);

    JobPace job() {
        return new JobPace(time, controller, "rows", JobSettings.DEFAULTS, Duration.ofSeconds(10));
    }

    /** The seconds that a request for 100 rows waits. */
    double waitOf(JobPace job, String partition, BooleanSupplier urgent) throws InterruptedException {
        long start = time.nanoTime();
        job.awaitTurn(partition, 100, false, urgent, Long.MAX_VALUE / 2);
        return (time.nanoTime() - start) / 1e9;
    }

    /** Leaves the account with a ceiling of 1,000 rows a second, and 4,000 rows of one job queuing for it. */
    @BeforeEach
    void fillTheQueue() throws InterruptedException {
        JobPace job = job();
        job.awaitTurn("a", 1000, false, () -> false, 0).onAccepted(1000);
        time.settle();
        for (int i = 0; i < 4; i++) {
            job.awaitTurn("b" + i, 100, false, () -> false, 0).onRefused();
        }
        time.settle();
        ExecutorService pool = time.pool("queue", 40);
        for (int i = 0; i < 40; i++) pool.submit(() -> waitOf(job, "c", () -> false));
        time.settle();
    }

    @Test
    void anotherJobQueuesBehindThem() throws InterruptedException {
        assertThat(waitOf(job(), "d", () -> false)).isGreaterThan(4);
    }

    @Test
    void aRequestThatBecomesUrgentPassesThem() throws InterruptedException {
        assertThat(waitOf(job(), "d", () -> time.elapsed().toMillis() > 600)).isBetween(0.6, 0.9);
    }

    @Test
    void urgentRequestsStillKeepToTheRate() throws InterruptedException {
        assertThat(waitOf(job(), "d", () -> true)).isBetween(0.1, 0.25);
    }
}
