package dev.tablewalk.internal.transport;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.auth.CredentialSource;
import dev.tablewalk.internal.concurrent.OpenWriters;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.pace.PaceController;
import dev.tablewalk.internal.wire.Endpoint;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Everything that requests to one endpoint are made with. Immutable and thread-safe.
 *
 * @param readOnly whether the endpoint is a secondary
 */
public record Transport(
        Platform platform,
        HttpConnections connections,
        OpenWriters writers,
        PaceController pacing,
        Endpoint endpoint,
        Dialect dialect,
        ServiceFacts facts,
        boolean readOnly,
        CredentialSource credentials,
        RetryPolicy retry,
        Duration attemptTimeout,
        long maxReplyBytes,
        List<RequestListener> listeners,
        CallScope scope) {

    Transport with(CallScope changed) {
        return new Transport(
                platform,
                connections,
                writers,
                pacing,
                endpoint,
                dialect,
                facts,
                readOnly,
                credentials,
                retry,
                attemptTimeout,
                maxReplyBytes,
                listeners,
                changed);
    }

    public Transport readingFrom(Endpoint secondary) {
        return new Transport(
                platform,
                connections,
                writers,
                new PaceController(platform),
                secondary,
                dialect,
                new ServiceFacts(),
                true,
                credentials,
                retry,
                attemptTimeout,
                maxReplyBytes,
                listeners,
                scope);
    }

    /** How long a request, or a job without progress, is kept up. */
    public Duration patience() {
        CallTimeout timeout = scope.timeout();
        return timeout == null ? retry.deadline() : Collections.min(List.of(retry.deadline(), timeout.length()));
    }

    <T> T execute(Operation operation, ReplyReader<T> reader) {
        if (readOnly && operation.writes()) {
            throw new IllegalStateException("The secondary endpoint can only be read; write to the primary");
        }
        return new RetryLoop(this, operation).run(reader);
    }
}
