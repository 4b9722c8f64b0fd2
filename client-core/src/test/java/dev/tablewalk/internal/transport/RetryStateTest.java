package dev.tablewalk.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.RetryPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryStateTest {
    static final long SECOND = 1_000_000_000;
    final RetryState first = RetryState.first(RetryPolicy.defaults(), Duration.ofMinutes(3));

    static AttemptFailure answer(int status, Map<String, String> headers) {
        return AttemptFailure.answered(status, headers::get, new byte[0], Instant.EPOCH);
    }

    @ParameterizedTest
    @CsvSource({
        "400,false,false",
        "404,false,false",
        "408,true,true",
        "429,true,false",
        "500,true,true",
        "501,false,false",
        "502,true,true",
        "503,true,false",
        "505,false,false"
    })
    void eachStatusHasItsRule(int status, boolean retried, boolean mayHaveApplied) {
        AttemptFailure failure = answer(status, Map.of());
        assertThat(first.after(failure, RetryState.Circumstance.NONE, 180 * SECOND) instanceof RetryState.Retry)
                .isEqualTo(retried);
        assertThat(RetryRules.mayHaveApplied(failure, 1, Dialect.STORAGE)).isEqualTo(mayHaveApplied);
    }

    @Test
    void doubtOutlivesLaterRefusalsAndTheEighthAttemptIsTheLast() {
        RetryState.Decision decision =
                first.after(answer(500, Map.of()), RetryState.Circumstance.MAY_HAVE_APPLIED, 180 * SECOND);
        int attempts = 1;
        for (; decision instanceof RetryState.Retry retry; attempts++) {
            decision = retry.next().after(answer(503, Map.of()), RetryState.Circumstance.NONE, 180 * SECOND);
        }
        assertThat(attempts).isEqualTo(8);
        assertThat(decision).isEqualTo(new RetryState.GiveUp(true, false));
    }

    @Test
    void aLongerRetryAfterWinsUnlessItPassesTheDeadline() {
        AttemptFailure busy = answer(503, Map.of("retry-after", "60"));
        assertThat(first.after(busy, RetryState.Circumstance.NONE, 180 * SECOND))
                .extracting("delay")
                .isEqualTo(Duration.ofSeconds(60));
        assertThat(first.after(busy, RetryState.Circumstance.NONE, 59 * SECOND))
                .isEqualTo(new RetryState.GiveUp(false, true));
    }

    @Test
    void aRejectedTokenEarnsOneMoreTry() {
        RetryState.Retry retry = (RetryState.Retry)
                first.after(answer(401, Map.of()), RetryState.Circumstance.TOKEN_REJECTED, 180 * SECOND);
        assertThat(retry.delay()).isZero();
        assertThat(retry.next().after(answer(401, Map.of()), RetryState.Circumstance.TOKEN_REJECTED, 180 * SECOND))
                .isInstanceOf(RetryState.GiveUp.class);
    }
}
