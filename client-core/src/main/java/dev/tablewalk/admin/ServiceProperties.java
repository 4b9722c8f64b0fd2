package dev.tablewalk.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An account's settings for tables. When setting them, a null section is left as it is, and an empty list clears the CORS rules. */
public record ServiceProperties(
        @Nullable Logging logging,
        @Nullable Metrics hourMetrics,
        @Nullable Metrics minuteMetrics,
        @Nullable List<CorsRule> cors) {
    /** Copies the list. */
    public ServiceProperties {
        cors = cors == null ? null : List.copyOf(cors);
    }

    /**
     * Which requests Storage Analytics logs.
     *
     * @param retentionDays 1 to 365, or 0 to keep the logs for ever
     */
    public record Logging(boolean read, boolean write, boolean delete, int retentionDays) {}

    /**
     * Whether Storage Analytics keeps metrics, and for each operation too. Azure retired these classic metrics on 9 January 2024, in favour of Azure Monitor.
     *
     * @param retentionDays 1 to 365, or 0 to keep them for ever
     */
    public record Metrics(boolean enabled, boolean includeApis, int retentionDays) {}

    /** What browsers on other origins may do. An account has at most five. */
    public record CorsRule(
            List<String> allowedOrigins,
            List<String> allowedMethods,
            List<String> allowedHeaders,
            List<String> exposedHeaders,
            int maxAgeSeconds) {
        /** Copies the lists. */
        public CorsRule {
            allowedOrigins = List.copyOf(allowedOrigins);
            allowedMethods = List.copyOf(allowedMethods);
            allowedHeaders = List.copyOf(allowedHeaders);
            exposedHeaders = List.copyOf(exposedHeaders);
        }
    }
}
