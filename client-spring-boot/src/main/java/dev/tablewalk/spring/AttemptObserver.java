package dev.tablewalk.spring;

import dev.tablewalk.http.RequestListener;
import dev.tablewalk.model.TableException;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes an observation of each attempt, whose parent is the caller's. It holds no key, value or secret. */
final class AttemptObserver implements RequestListener {
    private final ObservationRegistry registry;

    /** An attempt starts and ends on one thread. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Observation> running = new ThreadLocal<>();

    AttemptObserver(ObservationRegistry registry) {
        this.registry = registry;
    }

    Runnable underCurrentObservation(Runnable task) {
        Observation current = registry.getCurrentObservation();
        if (current == null) return task;
        return () -> {
            // Observation.scoped would mark the caller's as failed for a task's exception, which the caller may yet
            // handle.
            Observation.Scope scope = current.openScope();
            try (scope) {
                task.run();
            }
        };
    }

    @Override
    public void onAttemptStart(String operation, String table) {
        running.set(Observation.createNotStarted("tablewalk.requests", registry)
                .contextualName((operation + " " + table).strip())
                .lowCardinalityKeyValue("operation", operation)
                .lowCardinalityKeyValue("table", table.isEmpty() ? "none" : table)
                .start());
    }

    @Override
    public void onAttempt(Attempt attempt) {
        Observation observation = running.get();
        running.remove();
        if (observation == null) return;
        observation
                .lowCardinalityKeyValue("status", Integer.toString(attempt.status()))
                .lowCardinalityKeyValue("code", attempt.errorCode().isEmpty() ? "none" : attempt.errorCode())
                .highCardinalityKeyValue("attempt", Integer.toString(attempt.number()))
                .highCardinalityKeyValue("rows", Integer.toString(attempt.rows()))
                .highCardinalityKeyValue("request.id", attempt.requestId());
        // A missing row or a stale ETag is an answer, and no failure of the service.
        if (!attempt.errorCode().isEmpty() && !Set.of(404, 409, 412).contains(attempt.status())) {
            observation.error(new TableException(
                    "The attempt failed with " + attempt.errorCode(),
                    new TableException.Details(attempt.status(), attempt.errorCode()),
                    null));
        }
        observation.stop();
    }
}
