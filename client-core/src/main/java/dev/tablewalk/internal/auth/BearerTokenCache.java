package dev.tablewalk.internal.auth;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.internal.text.Log;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One provider's token. While it is valid, one thread refreshes it and the others go on without waiting. */
final class BearerTokenCache {
    private static final Duration EARLY = Duration.ofMinutes(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
    private static final Pattern TENANT =
            Pattern.compile("authorization_uri=\"?https://[^/\\s]+/([A-Za-z0-9][A-Za-z0-9.-]{0,127})(?![^/\\s\",])");

    private record Held(
            TokenProvider.Token token,
            Instant refreshAt,
            @Nullable String tenant) {}

    final TokenProvider provider;
    final String scope;
    private final InstantSource clock;
    private final Lock fetching = new ReentrantLock();
    private final AtomicReference<@Nullable Held> held = new AtomicReference<>();
    /** Outlives this cache, since the tenant belongs to the account and not to the provider. */
    private final TenantChoice tenants;

    private volatile @Nullable ExecutionException lastFailure;

    BearerTokenCache(TokenProvider provider, String scope, TenantChoice tenants, InstantSource clock) {
        this.provider = provider;
        this.scope = scope;
        this.tenants = tenants;
        this.clock = clock;
    }

    /** What the provider throws is the cause of an ExecutionException, for all threads that waited for that fetch. */
    @SuppressWarnings("ReferenceEquality") // Another instance means another fetch.
    String token(long waitNanos) throws InterruptedException, TimeoutException, ExecutionException {
        ExecutionException earlier = lastFailure;
        Held valid = valid();
        if (valid != null && (clock.instant().isBefore(valid.refreshAt) || !fetching.tryLock())) {
            return valid.token.value();
        }
        if (valid == null && !fetching.tryLock(waitNanos, TimeUnit.NANOSECONDS)) {
            throw new TimeoutException();
        }
        try {
            ExecutionException latest = lastFailure;
            if (latest != null && latest != earlier && valid() == null) throw latest;
            return refresh().value();
        } finally {
            fetching.unlock();
        }
    }

    private @Nullable Held valid() {
        Held current = held.get();
        return current != null && clock.instant().isBefore(current.token.expiresAt()) ? current : null;
    }

    private TokenProvider.Token refresh() throws InterruptedException, ExecutionException {
        Held valid = valid();
        if (valid != null && clock.instant().isBefore(valid.refreshAt)) return valid.token;
        try {
            String tenant = tenants.next();
            TokenProvider.Token fresh =
                    requireNonNull(provider.fetch(scope, tenant), "the TokenProvider returned null");
            Duration life = Duration.between(clock.instant(), fresh.expiresAt());
            held.set(new Held(
                    fresh, fresh.expiresAt().minus(Collections.min(List.of(EARLY, life.dividedBy(2)))), tenant));
            return fresh;
        } catch (IOException | RuntimeException e) {
            if (Thread.interrupted()) throw new InterruptedException();
            Held still = valid();
            if (still == null) {
                ExecutionException failure = new ExecutionException(e);
                lastFailure = failure;
                throw failure;
            }
            Log.LOGGER.log(
                    System.Logger.Level.WARNING,
                    "Refreshing the token threw {0}; the old one is still valid",
                    e.getClass().getName());
            held.compareAndSet(still, new Held(still.token, clock.instant().plus(AFTER_FAILURE), still.tenant));
            return still.token;
        }
    }

    /** Drops a token that got a 401, unless another thread has replaced it. The challenge may name a tenant, but never the scope. */
    void rejected(String token, @Nullable String challenge) {
        Held current = held.get();
        if (current == null || !current.token.value().equals(token)) return;
        Matcher named = TENANT.matcher(requireNonNullElse(challenge, ""));
        if (named.find() && !named.group(1).equals(current.tenant)) tenants.suggest(named.group(1));
        held.compareAndSet(current, null);
    }

    /** Settles whether the tenant of a token is the right one, by what the service said to it. */
    void answered(String token, boolean allowed) {
        Held current = held.get();
        if (current == null
                || tenants.isProven(current.tenant)
                || !current.token.value().equals(token)) return;
        if (allowed) {
            tenants.prove(current.tenant);
        } else {
            held.compareAndSet(current, null);
        }
    }
}
