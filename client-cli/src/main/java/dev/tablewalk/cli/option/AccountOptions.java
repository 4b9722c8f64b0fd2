package dev.tablewalk.cli.option;

import dev.tablewalk.TableService;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.internal.auth.ConnectionString;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags and environment variables that say which account to use. */
public final class AccountOptions {
    static final String VARIABLE = "AZURE_STORAGE_CONNECTION_STRING";
    static final String TOKEN_VARIABLE = "TABLEWALK_BEARER_TOKEN";
    public static final String TARGET_VARIABLE = "TABLEWALK_TARGET_CONNECTION_STRING";

    @Option(
            names = "--connection-string",
            paramLabel = "TEXT",
            order = 90,
            description = "The account. Prefer " + VARIABLE + ", which other users of this machine cannot see.")
    private @Nullable String connectionString;

    @Option(
            names = "--unsorted",
            order = 91,
            description = "The endpoint returns rows in no order. Cosmos DB is recognised without this.")
    private boolean unsorted;

    public TableService connect(Map<String, String> environment) {
        String text = connectionString != null ? connectionString : environment.getOrDefault(VARIABLE, "");
        if (text.isBlank()) {
            throw new IllegalArgumentException("No account: set " + VARIABLE
                    + ", or give --connection-string. 'tablewalk serve' starts one to try");
        }
        return connect(text, environment);
    }

    public TableService connectTarget(@Nullable String given, Map<String, String> environment) {
        String text = given != null ? given : environment.getOrDefault(TARGET_VARIABLE, "");
        return given == null && text.isBlank() ? connect(environment) : connect(text, environment);
    }

    private TableService connect(String text, Map<String, String> environment) {
        TableService.Builder builder = TableService.builder();
        String token = environment.getOrDefault(TOKEN_VARIABLE, "").strip().replaceFirst("^Bearer ", "");
        if (!token.isEmpty()) {
            // A key or a signature in the connection string replaces this.
            TokenProvider.Token fixed = new TokenProvider.Token(token, Instant.parse("9999-01-01T00:00:00Z"));
            builder.credential(Credential.bearer((scope, tenant) -> fixed));
        } else if (ConnectionString.parse(text).credential() == null) {
            throw new IllegalArgumentException(
                    "There is no credential: the connection string needs AccountKey or SharedAccessSignature, or else set "
                            + TOKEN_VARIABLE);
        }
        builder.connectionString(text);
        return (unsorted ? builder.unsortedResults() : builder).build();
    }
}
