package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.admin.AccountSas;
import dev.tablewalk.admin.ReplicationStats;
import dev.tablewalk.admin.ServiceProperties;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.auth.AccountUrl;
import dev.tablewalk.internal.auth.ConnectionString;
import dev.tablewalk.internal.auth.CredentialSource;
import dev.tablewalk.internal.concurrent.DecoratingPlatform;
import dev.tablewalk.internal.concurrent.OpenWriters;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.pace.PaceController;
import dev.tablewalk.internal.query.TableLister;
import dev.tablewalk.internal.transport.AdminApi;
import dev.tablewalk.internal.transport.CallScope;
import dev.tablewalk.internal.transport.DependencyCheck;
import dev.tablewalk.internal.transport.HttpConnections;
import dev.tablewalk.internal.transport.ServiceFacts;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Transport;
import dev.tablewalk.internal.wire.Endpoint;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Pace;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * An account's tables. Immutable and thread-safe: make one and share it, since it holds the connections. It never
 * keeps the JVM alive.
 *
 * <pre>{@code
 * try (TableService service = TableService.fromConnectionString(connectionString)) {
 *     Table books = service.table("books");
 *     books.createIfMissing();
 * }
 * }</pre>
 */
public final class TableService implements AutoCloseable {
    private final TableApi api;

    private final @Nullable Endpoint secondary;

    private TableService(TableApi api, @Nullable Endpoint secondary) {
        this.api = api;
        this.secondary = secondary;
    }

    /**
     * A service with the default settings. Sends nothing.
     *
     * @throws IllegalArgumentException naming what is wrong with the string, but none of its values
     */
    public static TableService fromConnectionString(String connectionString) {
        return builder().connectionString(connectionString).build();
    }

    /** For other settings than the defaults. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * A handle on a table, which need not exist. Sends nothing.
     *
     * @throws IllegalArgumentException if no table can have this name
     */
    public Table table(String name) {
        return new Table(api, name);
    }

    /** The names of the tables. Lazy: a request for each thousand, and each iterator starts afresh. */
    public Iterable<String> tables() {
        return () -> TableLister.list(api);
    }

    /** How fast this service's jobs are going, and what holds them. They all share one pace. Sends nothing. */
    public Pace pace() {
        return api.pace();
    }

    /** The base URL, without any signature. */
    public URI endpoint() {
        return api.transport().endpoint().url().uri();
    }

    /**
     * The account's read-only copy in its second region, which lags the first and needs read-access geo-replication. It
     * shares this service's connections, so closing either closes both. Sends nothing.
     */
    public TableService secondary() {
        api.storageOnly("secondary endpoint");
        if (secondary == null) {
            throw new IllegalStateException("The secondary of " + endpoint()
                    + " is unknown; give TableSecondaryEndpoint in the connection string");
        }
        return new TableService(new TableApi(api.transport().readingFrom(secondary), api.sorted()), secondary);
    }

    /** How far the secondary has caught up. One request, to the secondary. */
    public ReplicationStats replicationStats() {
        return new AdminApi(secondary().api).stats();
    }

    /** The account's logging, metrics and CORS settings. One request. */
    public ServiceProperties properties() {
        return new AdminApi(api).properties();
    }

    /** Changes the sections that are not null. One request. */
    public void setProperties(ServiceProperties properties) {
        new AdminApi(api).setProperties(properties);
    }

    /**
     * The query string of an account signature, which is a secret. Sends nothing.
     *
     * @throws IllegalStateException unless the credential is an account key
     */
    public String sas(AccountSas terms) {
        return terms.sign(api.sasKey());
    }

    /**
     * Stores the rows that its bulk writers still hold. Then it closes idle connections, unless they belong to your own OkHttpClient.
     * Requests in flight finish; new ones fail.
     *
     * @throws BulkWriteException with the failures of a writer that was not closed
     */
    @Override
    public void close() {
        try {
            api.transport().writers().flush();
        } finally {
            api.transport().connections().close();
        }
    }

    @Override
    public String toString() {
        return "TableService at " + api.transport().endpoint();
    }

    /** Settings for a {@link TableService}. It needs a connection string, or an endpoint and a credential. */
    public static final class Builder {
        private final List<RequestListener> listeners = new ArrayList<>();
        private @Nullable Endpoint endpoint;
        private @Nullable Endpoint secondary;
        private @Nullable Credential credential;
        private @Nullable Supplier<? extends Credential> rotating;
        private @Nullable Dialect dialect;
        private @Nullable OkHttpClient httpClient;
        private @Nullable Duration connectTimeout;
        private RetryPolicy retryPolicy = RetryPolicy.defaults();
        private Duration attemptTimeout = Duration.ofSeconds(60);
        private long maxReplyBytes = 256L * 1024 * 1024;
        private boolean unsortedResults;
        private Platform platform = Platform.SYSTEM;
        private final List<UnaryOperator<Runnable>> decorators = new ArrayList<>();

        private Builder() {}

        /** Takes the endpoint and, if it has one, the credential. Stray quotes, spaces and letter case do no harm. A URL with a shared access signature serves too. */
        public Builder connectionString(String connectionString) {
            ConnectionString parsed =
                    ConnectionString.parse(requireNonNull(connectionString, "The connection string is null"));
            endpoint = parsed.endpoint();
            secondary = parsed.secondary();
            if (parsed.dialect() != null) dialect = parsed.dialect();
            if (parsed.credential() != null) credential(parsed.credential());
            return this;
        }

        /** The base URL, like {@code https://account.table.core.windows.net}, or a table's URL. A signature in it becomes the credential. */
        public Builder endpoint(String url) {
            AccountUrl parsed = AccountUrl.parse(url);
            endpoint = parsed.endpoint();
            if (parsed.signature() != null) credential(parsed.signature());
            secondary = null;
            return this;
        }

        /** How requests are authorised. */
        public Builder credential(Credential credential) {
            this.credential = requireNonNull(credential);
            rotating = null;
            return this;
        }

        /**
         * For rotating a key or a signature in a live client. It is asked before each attempt, so it must be quick and
         * thread-safe. Tokens are cached only while it returns the same {@code TokenProvider}.
         */
        public Builder credential(Supplier<? extends Credential> current) {
            rotating = requireNonNull(current);
            credential = null;
            return this;
        }

        /** Which service this is. By default the host name decides. */
        public Builder dialect(Dialect dialect) {
            this.dialect = requireNonNull(dialect);
            return this;
        }

        /** Says that the endpoint returns rows in no order, so nothing may rely on one. Cosmos DB implies it. */
        public Builder unsortedResults() {
            unsortedResults = true;
            return this;
        }

        /** The default is {@link RetryPolicy#defaults()}. */
        public Builder retryPolicy(RetryPolicy policy) {
            retryPolicy = requireNonNull(policy);
            return this;
        }

        /** The time to open a connection. The default is 10 seconds, or what your own OkHttpClient says. */
        public Builder connectTimeout(Duration timeout) {
            connectTimeout = Arguments.timeout(timeout);
            return this;
        }

        /**
         * The time for one attempt, its whole reply included. The default is 60 seconds. The service may work for 30, so
         * less than that makes more writes end with an unknown outcome.
         */
        public Builder attemptTimeout(Duration timeout) {
            attemptTimeout = Arguments.timeout(timeout);
            return this;
        }

        /** A longer reply fails at once. The default is 256 MiB. */
        public Builder maxReplyBytes(long bytes) {
            maxReplyBytes = Arguments.inRange("maxReplyBytes", bytes, 1, Long.MAX_VALUE);
            return this;
        }

        /** Adds a listener. */
        public Builder listener(RequestListener listener) {
            listeners.add(requireNonNull(listener));
            return this;
        }

        /**
         * Carries context, such as a trace or a logging MDC, to the threads that read ahead, scan and write in bulk. The decorator is
         * called on the thread that hands a task over, and what it returns is run in the task's place. With OpenTelemetry, that is
         * {@code task -> Context.current().wrap(task)}. There may be several.
         */
        public Builder taskDecorator(UnaryOperator<Runnable> decorator) {
            decorators.add(requireNonNull(decorator));
            return this;
        }

        /**
         * Uses your client's proxy, TLS settings, pool and interceptors. Its redirects, retries, cache, authenticator
         * and read timeouts are not used.
         */
        public Builder httpClient(OkHttpClient client) {
            httpClient = requireNonNull(client);
            return this;
        }

        /** For tests, which simulate time. */
        Builder platform(Platform replacement) {
            platform = replacement;
            return this;
        }

        /** The service. Sends nothing. */
        public TableService build() {
            try {
                DependencyCheck.check();
                return assemble();
            } catch (LinkageError e) {
                throw DependencyCheck.explain(e);
            }
        }

        private TableService assemble() {
            if (endpoint == null) {
                throw new IllegalArgumentException("A TableService needs a connection string or an endpoint");
            }
            Credential fixed = credential;
            if (fixed != null) CredentialSource.requireSafe(fixed, endpoint);
            Supplier<? extends Credential> source = fixed != null ? () -> fixed : rotating;
            if (source == null) {
                throw new IllegalArgumentException("There is no credential: the connection string needs AccountKey or"
                        + " SharedAccessSignature, or else the builder needs credential(...)");
            }
            Dialect chosen = dialect != null ? dialect : endpoint.dialect();
            Transport transport = new Transport(
                    decorators.isEmpty() ? platform : new DecoratingPlatform(platform, decorators),
                    new HttpConnections(platform, httpClient, endpoint, connectTimeout),
                    new OpenWriters(platform),
                    new PaceController(platform),
                    endpoint,
                    chosen,
                    new ServiceFacts(),
                    false,
                    new CredentialSource(source, endpoint, chosen, platform::now),
                    retryPolicy,
                    attemptTimeout,
                    maxReplyBytes,
                    List.copyOf(listeners),
                    CallScope.SINGLE);
            return new TableService(
                    new TableApi(transport, chosen == Dialect.STORAGE && !unsortedResults),
                    secondary != null ? secondary : endpoint.secondary());
        }
    }
}
