package dev.tablewalk.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Refusals that come by chance can start a limit, which should end, and must not spread. */
class FalseLimitTest {
    static final long SECOND = 1_000_000_000L;
    static final int RATING = 2000;
    static final int BATCH = 100;

    record Minute(int accepted, int refused) {}

    static AdaptiveRate limitedAfter(int acceptedRows) {
        AdaptiveRate rate = new AdaptiveRate(RATING, 0);
        rate.onSuccess(acceptedRows, 0);
        for (int i = 0; i < 3; i++) rate.onRefusal(BATCH, 0, 0);
        assertThat(rate.isLimited()).isTrue();
        return rate;
    }

    /** The time from one batch to the next, for a job that could send 50 a second. */
    static long pause(AdaptiveRate rate) {
        return Math.max(SECOND / 50, (long) (rate.seconds(BATCH) * SECOND));
    }

    /** Sends batches for a minute to a service that saves up one second's capacity. */
    static Minute send(AdaptiveRate rate, double capacity, double chanceOfRefusal, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int accepted = 0;
        int refused = 0;
        double saved = 0;
        long now = 0;
        while (now < 60 * SECOND) {
            long pause = pause(rate);
            now += pause;
            saved = Math.min(capacity, saved + capacity * pause / SECOND);
            if (saved <= 0 || random.nextDouble() < chanceOfRefusal) {
                refused++;
                rate.onRefusal(BATCH, now, now);
            } else {
                accepted++;
                saved -= BATCH;
                rate.onSuccess(BATCH, now);
            }
        }
        return new Minute(accepted, refused);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 2000})
    void itEndsWhenSlowingDownCuresNothing(int accepted) {
        AdaptiveRate rate = limitedAfter(accepted);
        long now = 0;
        for (int request = 1; request <= 600 && rate.isLimited(); request++) {
            now += pause(rate);
            if (request % 15 == 0) {
                rate.onRefusal(BATCH, now, now);
            } else {
                rate.onSuccess(BATCH, now);
            }
        }
        assertThat(rate.isLimited()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.05, 0.1})
    void aLowOneDoesNotKeepAJobFarBelowTheRating(double chance) {
        for (int seed = 0; seed < 50; seed++) {
            Minute minute = send(limitedAfter(300), 1e9, chance, seed);
            assertThat(minute.accepted() * BATCH / 60).as("seed " + seed).isGreaterThan(RATING / 2);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 600})
    void aLowLimitThatIsRealIsKept(int capacity) {
        Minute minute = send(limitedAfter(capacity), capacity, 0, 0);
        assertThat(minute.accepted() * BATCH / 60.0).isGreaterThan(0.9 * capacity);
        assertThat(minute.refused()).isLessThan(minute.accepted() / 9);
    }

    @ParameterizedTest
    @CsvSource({"300,false", "2000,true"})
    void onlyALimitNearTheRatingIsAdopted(int accepted, boolean adopted) {
        AdaptiveRate other = new AdaptiveRate(RATING, 0);
        other.onSuccess(3000, 0);
        other.adoptIfLower(limitedAfter(accepted), 0);
        assertThat(other.isLimited()).isEqualTo(adopted);
    }
}
