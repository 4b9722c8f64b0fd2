package dev.tablewalk.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A source of Microsoft Entra tokens; see {@link Credential#bearer}. The client caches what it returns, asks again a
 * few minutes before that expires, and never asks from two threads at once.
 */
@FunctionalInterface
public interface TokenProvider {
    /**
     * Fetches a token. It may block, and should have its own timeout and retries. What it throws fails the requests that
     * wait for it, unless the cached token is still valid.
     *
     * @param scope like {@code https://storage.azure.com/.default}
     * @param tenant null, until the service has named the tenant that it wants
     */
    Token fetch(String scope, @Nullable String tenant) throws IOException, InterruptedException;

    /** An access token. Its {@code toString} does not show it. */
    record Token(String value, Instant expiresAt) {
        /** The value must be fit for a header. */
        public Token {
            if (!value.matches("[\\w.~+/=-]+")) {
                throw new IllegalArgumentException(
                        "That is not a bearer token: it is empty, or holds spaces or other odd characters");
            }
            requireNonNull(expiresAt);
        }

        @Override
        public String toString() {
            return "token that expires at " + expiresAt;
        }
    }
}
