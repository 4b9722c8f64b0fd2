package dev.tablewalk.internal.transport;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.wire.ErrorCodes;
import java.security.cert.CertificateException;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** What a failure means: whether it may pass, and whether a write may have been applied. A new retry rule goes here. */
final class RetryRules {
    // Cosmos DB's own statuses. See learn.microsoft.com/azure/cosmos-db/nosql/conceptual-resilient-sdk-applications.
    private static final int GONE = 410;
    private static final int RETRY_WITH = 449;

    private RetryRules() {}

    /** Whether the same request may succeed later. */
    static boolean isTransient(AttemptFailure failure) {
        if (failure.answered) {
            return leavesOutcomeOpen(failure.status)
                    || Set.of(503, 429, RETRY_WITH).contains(failure.status);
        }
        if (isUntrustedCertificate(failure.getCause())) return false;
        return failure.code.equals(ErrorCodes.CONNECTION_FAILED) || failure.code.equals(ErrorCodes.TIMED_OUT);
    }

    /** Whether the service asks for less load. */
    static boolean isThrottling(AttemptFailure failure) {
        return failure.status == 503 || failure.status == 429 || failure.code.equals("OperationTimedOut");
    }

    /** Whether the service said no, so that a write is known not to have been applied. */
    static boolean isRefusal(AttemptFailure failure) {
        return failure.answered && !leavesOutcomeOpen(failure.status);
    }

    /**
     * Whether a write may have changed something although its attempt failed.
     *
     * @param sends how often the attempt reached a connection, or an interceptor that answered in its place
     */
    static boolean mayHaveApplied(AttemptFailure failure, int sends, Dialect dialect) {
        // Only a caller's own interceptor sends twice, and we cannot see what became of the first.
        if (sends > 1) return true;
        // Microsoft's sources disagree on whether Cosmos DB can have applied such a write.
        if (dialect == Dialect.COSMOS && failure.status == 503) return sends == 1;
        // The status line of a refusal is proof enough, even if its body was cut off.
        return sends == 1 && (failure.status < 300 || leavesOutcomeOpen(failure.status));
    }

    private static boolean isUntrustedCertificate(@Nullable Throwable cause) {
        return cause instanceof SSLPeerUnverifiedException
                || (cause instanceof SSLHandshakeException && cause.getCause() instanceof CertificateException);
    }

    private static boolean leavesOutcomeOpen(int status) {
        return status == 408 || status == GONE || (status >= 500 && status != 501 && status != 503 && status != 505);
    }
}
