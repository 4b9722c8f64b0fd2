package dev.tablewalk.spring;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.TableService;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the properties into a {@link TableService}. */
record ServiceSettings(TablewalkProperties properties, TablewalkConnectionDetails details) {
    /** The details of an application that has no bean for them. */
    record FromProperties(TablewalkProperties properties) implements TablewalkConnectionDetails {
        @Override
        public String getConnectionString() {
            return requireNonNullElse(properties.connectionString(), requireNonNullElse(properties.endpoint(), ""));
        }
    }

    /** The embedded service. This and the next keep the types of optional libraries out of the classes that are always loaded. */
    record Embedded(String connectionString) {}

    /** The application's TokenCredential. It is looked up only if the properties give no other credential. */
    record Entra(Supplier<Optional<TokenProvider>> provider) {}

    TableService build(@Nullable Embedded embedded, @Nullable Entra entra, List<TableServiceCustomizer> customizers) {
        TableService.Builder builder = TableService.builder().retryPolicy(retryPolicy());
        apply("connect-timeout", properties.connectTimeout(), builder::connectTimeout);
        apply("attempt-timeout", properties.attemptTimeout(), builder::attemptTimeout);
        if (!properties.embedded()) {
            connect(builder, entra);
        } else if (embedded != null) {
            builder.connectionString(embedded.connectionString);
        }
        customizers.forEach(customizer -> customizer.customize(builder));
        try {
            return builder.build();
        } catch (IllegalArgumentException e) {
            if (!(details instanceof FromProperties)) throw e;
            if (details.getConnectionString().isEmpty()) {
                throw PropertyErrors.wrong(
                        "connection-string", "it is not set, and neither is tablewalk.endpoint or tablewalk.embedded");
            }
            throw PropertyErrors.wrong(
                    properties.endpoint() == null ? "connection-string" : "endpoint",
                    e.getMessage()
                            + ". A credential comes from the connection string, tablewalk.account-key, tablewalk.sas-token or a TokenCredential bean");
        }
    }

    private void connect(TableService.Builder builder, @Nullable Entra entra) {
        String address = details.getConnectionString();
        boolean inAddress = Pattern.compile("(?i)AccountKey\\s*=|sig=|UseDevelopmentStorage")
                .matcher(address)
                .find();
        if (!(details instanceof FromProperties)) {
            builder.connectionString(address);
            if (!inAddress) signIn(builder, entra);
            return;
        }
        if (properties.connectionString() != null && properties.endpoint() != null) {
            throw PropertyErrors.wrong("endpoint", "it cannot go with tablewalk.connection-string; set one of the two");
        }
        apply("connection-string", properties.connectionString(), builder::connectionString);
        apply("endpoint", properties.endpoint(), builder::endpoint);
        if (Stream.of(inAddress, properties.accountKey() != null, properties.sasToken() != null)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw PropertyErrors.wrong(
                    properties.sasToken() != null ? "sas-token" : "account-key",
                    "another property gives a credential too; keep one");
        }
        String name = properties.accountName();
        if (properties.accountKey() != null) {
            if (name == null) {
                throw PropertyErrors.wrong("account-name", "it is not set, and tablewalk.account-key needs it");
            }
            apply("account-key", properties.accountKey(), key -> builder.credential(Credential.sharedKey(name, key)));
        } else if (properties.sasToken() != null) {
            apply("sas-token", properties.sasToken(), token -> builder.credential(Credential.sas(token)));
        } else if (!inAddress) {
            signIn(builder, entra);
        }
    }

    private void signIn(TableService.Builder builder, @Nullable Entra entra) {
        if (entra != null) {
            String scope = properties.tokenScope();
            entra.provider
                    .get()
                    .ifPresent(provider -> builder.credential(
                            scope == null
                                    ? Credential.bearer(provider)
                                    : PropertyErrors.blaming("token-scope", () -> Credential.bearer(provider, scope))));
        }
    }

    private RetryPolicy retryPolicy() {
        TablewalkProperties.Retry retry = properties.retry();
        RetryPolicy delayed = PropertyErrors.blaming(
                "retry.first-delay and max-delay",
                () -> RetryPolicy.defaults().withBackoff(retry.firstDelay(), retry.maxDelay()));
        RetryPolicy policy = PropertyErrors.blaming("retry.deadline", () -> delayed.withDeadline(retry.deadline()));
        Integer attempts = retry.maxAttempts();
        return attempts == null
                ? policy
                : PropertyErrors.blaming("retry.max-attempts", () -> policy.withMaxAttempts(attempts));
    }

    private static <T> void apply(String property, @Nullable T value, Function<T, TableService.Builder> setting) {
        if (value != null) PropertyErrors.blaming(property, () -> setting.apply(value));
    }
}
