package dev.tablewalk.examples;

import dev.tablewalk.http.RequestListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import java.time.Instant;

/** Listeners that feed Micrometer and OpenTelemetry. */
public final class Telemetry {
    private Telemetry() {}

    // snippet: micrometer
    public static RequestListener metrics(MeterRegistry registry) {
        return attempt -> {
            Tags tags = Tags.of("operation", attempt.operation(), "table", attempt.table());
            registry.timer("tablewalk.attempts", tags.and("status", "" + attempt.status()))
                    .record(attempt.duration());
            registry.counter("tablewalk.rows", tags).increment(attempt.rows());
        };
    }
    // end

    // snippet: opentelemetry
    public static RequestListener traces(Tracer tracer) {
        return attempt -> {
            Instant end = Instant.now();
            Span span = tracer.spanBuilder(attempt.operation() + " " + attempt.table())
                    .setSpanKind(SpanKind.CLIENT)
                    .setStartTimestamp(end.minus(attempt.duration()))
                    .setAttribute("http.response.status_code", attempt.status())
                    .setAttribute("azure.service.request.id", attempt.requestId())
                    .startSpan();
            if (!attempt.errorCode().isEmpty()) span.setStatus(StatusCode.ERROR, attempt.errorCode());
            span.end(end);
        };
    }
    // end
}
