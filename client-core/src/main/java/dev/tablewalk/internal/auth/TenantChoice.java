package dev.tablewalk.internal.auth;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tenant that tokens are asked of. One that a reply names gets a single try, and is kept only once its token has worked. Thread-safe. */
final class TenantChoice {
    private @Nullable String proven;
    private @Nullable String suggested;

    synchronized @Nullable String next() {
        String tenant = suggested != null ? suggested : proven;
        suggested = null;
        return tenant;
    }

    synchronized void suggest(String tenant) {
        suggested = tenant;
    }

    synchronized void prove(@Nullable String tenant) {
        proven = tenant;
    }

    synchronized boolean isProven(@Nullable String tenant) {
        return Objects.equals(proven, tenant);
    }
}
