package dev.tablewalk.testkit.internal.auth;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.http.TimeText;
import dev.tablewalk.testkit.internal.store.Account;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;

/** Checks Shared Key and Shared Key Lite, and hands a shared access signature on. */
public final class SignatureChecker {
    private static final Duration MAX_SKEW = Duration.ofMinutes(15);
    private static final String FIRST_VERSION_WITH_CHALLENGE = "2020-12-06";

    private SignatureChecker() {}

    public static Grant check(HttpRequest request, Instant now, Account account) {
        try {
            return request.parameter("sig") != null
                    ? new SasChecker(request).check(now, account)
                    : sharedKey(request, now);
        } catch (DateTimeException e) {
            throw AccountKey.refused();
        }
    }

    private static Grant sharedKey(HttpRequest request, Instant now) {
        String given = request.headerOrEmpty("Authorization");
        if (!given.startsWith("SharedKey")
                && request.headerOrEmpty("x-ms-version").compareTo(FIRST_VERSION_WITH_CHALLENGE) >= 0) {
            // The embedded service knows no tenant, so it accepts no token.
            throw new ServiceError(
                    401,
                    given.isEmpty() ? "NoAuthenticationInformation" : "InvalidAuthenticationInfo",
                    "Server failed to authenticate the request. Please refer to the information in the www-authenticate header.");
        }
        String date = requireNonNullElse(request.header("x-ms-date"), request.headerOrEmpty("Date"));
        if (Duration.between(TimeText.HTTP_DATE.parse(date, Instant::from), now)
                        .abs()
                        .compareTo(MAX_SKEW)
                > 0) {
            throw AccountKey.refused();
        }
        String comp = request.parameter("comp");
        String lite = date + "\n/" + Account.NAME + request.path() + (comp == null ? "" : "?comp=" + comp);
        String full = String.join(
                "\n",
                request.method(),
                request.headerOrEmpty("Content-MD5"),
                request.headerOrEmpty("Content-Type"),
                lite);
        String expected = given.startsWith("SharedKeyLite ")
                ? "SharedKeyLite " + Account.NAME + ":" + AccountKey.sign(lite)
                : "SharedKey " + Account.NAME + ":" + AccountKey.sign(full);
        if (!given.equals(expected)) throw AccountKey.refused();
        return Grant.EVERYTHING;
    }
}
