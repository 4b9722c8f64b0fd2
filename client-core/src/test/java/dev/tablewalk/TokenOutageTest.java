package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Jobs whose token provider fails for a while. Time is simulated. */
@Timeout(60)
class TokenOutageTest extends MockedService {
    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    final List<Waiting> waits = new CopyOnWriteArrayList<>();

    /** Each token has expired by the next request. The provider gives this many, and then fails for this long. */
    Scan<Entity> scan(int tokens, Duration down) {
        reply(next(page(1), "a"), page(2));
        AtomicInteger asked = new AtomicInteger();
        return secureClient()
                .platform(time)
                .retryPolicy(RetryPolicy.defaults())
                .unsortedResults()
                .credential(Credential.bearer((scope, tenant) -> {
                    if (asked.incrementAndGet() > tokens && time.elapsed().compareTo(down) < 0) {
                        throw new IOException("down");
                    }
                    return new TokenProvider.Token("token", Instant.EPOCH);
                }))
                .build()
                .table("rows")
                .query()
                .scan()
                .onProgress(progress -> progress.waiting().ifPresent(waits::add));
    }

    @Test
    void aJobThatHasHadAnAnswerWaitsForItsProvider() {
        assertThat(scan(1, Duration.ofSeconds(170)).count()).isEqualTo(2);
        assertThat(waits)
                .isNotEmpty()
                .allMatch(waiting -> waiting.cause().code().equals("NoToken"));
    }

    @Test
    void itGivesUpAfterOneDeadline() {
        assertThatThrownBy(scan(1, Duration.ofDays(1))::count).isInstanceOf(AuthenticationException.class);
        assertThat(time.elapsed()).isBetween(Duration.ofSeconds(170), Duration.ofSeconds(181));
    }

    @Test
    void aProviderThatNeverWorkedFailsAtOnce() {
        assertThatThrownBy(scan(0, Duration.ofDays(1))::count).isInstanceOf(AuthenticationException.class);
        assertThat(time.elapsed()).isZero();
    }
}
