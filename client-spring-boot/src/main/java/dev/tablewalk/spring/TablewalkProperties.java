package dev.tablewalk.spring;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code tablewalk}. The texts below are what an IDE shows for each.
 *
 * @param connectionString Connection string of the account, or a URL with a shared access signature.
 * @param endpoint Base URL of the account, in place of a connection string.
 * @param accountName Name of the account, for the account key.
 * @param accountKey Key of the account.
 * @param sasToken Shared access signature, as a query string.
 * @param tokenScope Scope that the TokenCredential bean is asked for. By default the endpoint decides.
 * @param connectTimeout Time to open a connection.
 * @param attemptTimeout Time for one attempt, its whole reply included.
 * @param embedded Whether to run on the testkit's in-memory service, and ignore the account's settings.
 * @param createTables Whether missing tables are created at start-up. On the embedded service they always are.
 * @param tables Tables that can be injected as MappedTable beans.
 */
@ConfigurationProperties(TablewalkProperties.PREFIX)
record TablewalkProperties(
        @Nullable String connectionString,
        @Nullable String endpoint,
        @Nullable String accountName,
        @Nullable String accountKey,
        @Nullable String sasToken,
        @Nullable String tokenScope,
        @Nullable Duration connectTimeout,
        @Nullable Duration attemptTimeout,
        @DefaultValue("false") boolean embedded,
        @DefaultValue("false") boolean createTables,
        @DefaultValue Retry retry,
        @DefaultValue Health health,
        @DefaultValue Map<String, MappedClass> tables) {
    static final String PREFIX = "tablewalk";

    /** A property that is left blank, as by a variable without a value, is not set. */
    TablewalkProperties {
        connectionString = unlessBlank(connectionString);
        endpoint = unlessBlank(endpoint);
        accountName = unlessBlank(accountName);
        accountKey = unlessBlank(accountKey);
        sasToken = unlessBlank(sasToken);
        tokenScope = unlessBlank(tokenScope);
    }

    private static @Nullable String unlessBlank(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }

    /**
     * How long a request is tried.
     *
     * @param maxAttempts Most attempts at one request. By default a single call has 8, and a scan or a bulk writer has no limit.
     * @param firstDelay Delay after the first failure. It doubles after each further one.
     * @param maxDelay Longest delay between two attempts.
     * @param deadline Time for all attempts at one request, or that a job may go without progress.
     */
    record Retry(
            @Nullable Integer maxAttempts,
            @DefaultValue("100ms") Duration firstDelay,
            @DefaultValue("10s") Duration maxDelay,
            @DefaultValue("3m") Duration deadline) {}

    /**
     * The health check.
     *
     * @param table Table that the health check reads. By default it reads each mapped table.
     * @param timeout Time that the health check waits for each table.
     */
    record Health(
            @Nullable String table, @DefaultValue("5s") Duration timeout) {}

    /**
     * One mapped table.
     *
     * @param type Class that the table's rows are mapped to.
     * @param name Name of the table in the account. By default it is the entry's key.
     */
    record MappedClass(@Nullable Class<?> type, @Nullable String name) {}

    /** A record's own would show the secrets. */
    @Override
    public String toString() {
        return "the settings under " + PREFIX;
    }
}
