package dev.tablewalk.internal.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.SimulatedPlatform;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BearerTokenCacheTest {
    volatile Instant now = Instant.EPOCH;
    volatile Runnable whileFetching = () -> {};
    final AtomicInteger fetches = new AtomicInteger();
    final BearerTokenCache cache = new BearerTokenCache(
            (scope, tenant) -> {
                int number = fetches.incrementAndGet();
                whileFetching.run();
                return new TokenProvider.Token(number + "." + tenant, now.plusSeconds(3600));
            },
            "scope",
            new TenantChoice(),
            () -> now);

    String token() throws Exception {
        return cache.token(TimeUnit.MINUTES.toNanos(1));
    }

    @Test
    void manyThreadsShareOneFetch() throws Exception {
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            whileFetching = time::settle;
            for (Future<String> token :
                    time.pool("test", 20).invokeAll(Collections.<Callable<String>>nCopies(20, this::token))) {
                assertThat(token.get()).isEqualTo("1.null");
            }
        }
    }

    @Test
    void oneThreadRefreshesEarlyWhileOthersGoOn() throws Exception {
        token();
        now = now.plusSeconds(3299);
        assertThat(token()).isEqualTo("1.null");
        now = now.plusSeconds(2);
        whileFetching =
                () -> assertThat(Tasks.await(Platform.SYSTEM.pool("test", 1).submit(this::token)))
                        .isEqualTo("1.null");
        assertThat(token()).isEqualTo("2.null");
    }

    @Test
    void aFailedRefreshMattersOnlyOnceTheTokenHasExpired() throws Exception {
        token();
        whileFetching = () -> {
            throw new IllegalStateException();
        };
        now = now.plusSeconds(3400);
        assertThat(List.of(token(), token())).containsOnly("1.null");
        assertThat(fetches).hasValue(2);
        now = now.plusSeconds(200);
        assertThatThrownBy(this::token).hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void aRejectedTokenIsDroppedOnceAndAnOddTenantIsIgnored() throws Exception {
        cache.rejected(
                token(), "Bearer authorization_uri=https://login.example/../x resource_id=https://other.example");
        assertThat(token()).isEqualTo("2.null");
        cache.rejected("1.null", null);
        cache.rejected(token(), "Bearer authorization_uri=https://login.example/mine/oauth2/authorize");
        assertThat(token()).isEqualTo("3.mine");
    }

    @Test
    void threadsThatWaitedShareAFailureAndTheNextOneAsksAgain() throws Exception {
        FutureTask<String> second = new FutureTask<>(this::token);
        whileFetching = () -> {
            Thread waiter = new Thread(second);
            waiter.start();
            while (waiter.getState() != Thread.State.TIMED_WAITING) Thread.onSpinWait();
            throw new IllegalStateException("down");
        };
        assertThatThrownBy(this::token).hasRootCauseMessage("down");
        assertThatThrownBy(second::get).hasRootCauseMessage("down");
        whileFetching = () -> {};
        assertThat(token()).isEqualTo("2.null");
    }

    @Test
    void anInterruptInsideTheProviderIsAnInterrupt() {
        whileFetching = () -> {
            Thread.currentThread().interrupt();
            throw new IllegalStateException();
        };
        assertThatThrownBy(this::token).isInstanceOf(InterruptedException.class);
    }
}
