package dev.tablewalk.internal.pace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLawTest {
    static final RateLaw.Curve USUAL = RateLaw.Curve.LEAVING_ROOM;

    final RateLaw law = new RateLaw(0);
    long now;

    /** Replies for 100 rows each, at this rate. */
    void accept(int rowsPerSecond, int seconds) {
        for (int i = 0; i < rowsPerSecond * seconds / 100; i++) {
            now += 100_000_000_000L / rowsPerSecond;
            law.onAccepted(100, now, now);
        }
    }

    /** Returns how many cuts they led to. */
    int refuse(int requests, double heldTo) {
        return (int) IntStream.range(0, requests)
                .filter(i -> law.onRefused(100, heldTo, ++now))
                .count();
    }

    double rateAfter(int seconds, RateLaw.Curve curve) {
        return law.rate(curve, now + TimeUnit.SECONDS.toNanos(seconds));
    }

    void measureCeilingAt(int rowsPerSecond) {
        accept(rowsPerSecond, 10);
        refuse(4, RateLaw.NO_LIMIT);
        accept(rowsPerSecond, 10);
        assertThat(refuse(4, 1.2 * rowsPerSecond)).isOne();
    }

    @Test
    void itHalvesThenStaysUnderTheCeilingAndTestsItLater() {
        measureCeilingAt(10_000);
        assertThat(rateAfter(0, USUAL)).isCloseTo(5000, withinPercentage(2));
        assertThat(rateAfter(3, USUAL)).isCloseTo(8000, withinPercentage(2));
        assertThat(rateAfter(20, USUAL)).isLessThan(8500);
        assertThat(rateAfter(40, USUAL)).isGreaterThan(12_000);
        assertThat(rateAfter(55, USUAL))
                .as("back from a quarter within a minute")
                .isGreaterThan(40_000);
        assertThat(rateAfter(3, RateLaw.Curve.FLAT_OUT)).isCloseTo(9500, withinPercentage(2));
    }

    @Test
    void aLimitThatWasLeftLongAgoIsNoLimit() {
        measureCeilingAt(2000);
        assertThat(law.isCurrent(now + TimeUnit.SECONDS.toNanos(30))).isTrue();
        assertThat(law.isCurrent(now + TimeUnit.DAYS.toNanos(30))).isFalse();
        assertThat(rateAfter(30 * 86_400, USUAL)).isGreaterThan(1e12);
    }

    @Test
    void anOutageCutsOnce() {
        accept(10_000, 5);
        assertThat(refuse(1000, RateLaw.NO_LIMIT)).isOne();
        assertThat(law.ceiling()).isCloseTo(10_000, withinPercentage(5));
    }

    @Test
    void anOutageBeforeAnyAnswerSetsNoLimit() {
        assertThat(refuse(100, RateLaw.NO_LIMIT)).isZero();
        assertThat(rateAfter(0, USUAL)).isEqualTo(RateLaw.NO_LIMIT);
    }

    @Test
    void scatteredRefusalsSetNoLimit() {
        for (int i = 0; i < 100; i++) {
            accept(2000, 1);
            assertThat(refuse(1, RateLaw.NO_LIMIT)).isZero();
        }
    }

    @Test
    void noClusterEverRaisesTheRate() {
        SplittableRandom random = new SplittableRandom(1);
        measureCeilingAt(2000);
        for (int i = 0; i < 500; i++) {
            accept(100 * random.nextInt(1, 100), random.nextInt(1, 20));
            double before = rateAfter(0, USUAL);
            assertThat(refuse(4, before)).isOne();
            assertThat(rateAfter(0, USUAL)).isBetween(100.0, Math.max(100, 0.55 * before));
        }
    }
}
