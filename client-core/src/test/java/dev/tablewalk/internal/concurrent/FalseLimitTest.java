package dev.tablewalk.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refusals that come by chance can start a limit, which should end, and must not spread. */
class FalseLimitTest {
    static final long SECOND = 1_000_000_000L;

    static AdaptiveRate limitedAfter(int acceptedRows) {
        AdaptiveRate rate = new AdaptiveRate(0);
        rate.onSuccess(acceptedRows, 0);
        for (int i = 0; i < 3; i++) rate.onRefusal(100, 0, 0);
        assertThat(rate.isLimited()).isTrue();
        return rate;
    }

    @Test
    void itEndsOnceSlowingDownHasCuredNothing() {
        AdaptiveRate rate = limitedAfter(2000);
        long now = 0;
        for (int request = 1; request <= 600 && rate.isLimited(); request++) {
            now += Math.max(SECOND / 50, (long) (rate.seconds(100) * SECOND));
            if (request % 15 == 0) {
                rate.onRefusal(100, now, now);
            } else {
                rate.onSuccess(100, now);
            }
        }
        assertThat(rate.isLimited()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"300,false", "2000,true"})
    void onlyALimitNearTheRatingIsAdopted(int accepted, boolean adopted) {
        AdaptiveRate other = new AdaptiveRate(0);
        other.onSuccess(3000, 0);
        other.adoptIfLower(limitedAfter(accepted), 0);
        assertThat(other.isLimited()).isEqualTo(adopted);
    }
}
