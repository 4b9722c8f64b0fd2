package dev.tablewalk.cli.option;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.WaitNotices;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags and environment variables that say which account to use. */
public final class AccountOptions {
    static final String VARIABLE = "AZURE_STORAGE_CONNECTION_STRING";
    static final String TOKEN_VARIABLE = "TABLEWALK_BEARER_TOKEN";
    static final String TOKEN_COMMAND_VARIABLE = "TABLEWALK_TOKEN_COMMAND";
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

    @Option(
            names = "--max-wait",
            paramLabel = "TIME",
            order = 92,
            converter = DurationConverter.class,
            description = "How long to wait out an outage or throttling without progress, like 90s or 2h. Default: 3m.")
    private Duration maxWait = RetryPolicy.defaults().deadline();

    @Option(
            names = "--token-command",
            paramLabel = "COMMAND",
            order = 93,
            description =
                    "A shell command that prints a Microsoft Entra token. It runs again before the token expires. Or set "
                            + TOKEN_COMMAND_VARIABLE + ".")
    private @Nullable String tokenCommand;

    @Option(
            names = "--token-scope",
            paramLabel = "SCOPE",
            order = 94,
            description = "The scope that the token command is asked for. By default the endpoint decides.")
    private @Nullable String tokenScope;

    public TableService connect(Terminal terminal) {
        if (connectionString != null && connectionString.isBlank()) {
            throw new IllegalArgumentException("--connection-string is empty. Is a variable unset?");
        }
        String text = connectionString != null
                ? connectionString
                : terminal.environment().getOrDefault(VARIABLE, "");
        if (text.isBlank()) {
            throw new IllegalStateException("No account: set " + VARIABLE
                    + ", or give --connection-string. 'tablewalk serve' starts one to try");
        }
        return connect(text, connectionString != null, terminal);
    }

    boolean isGivenByFlag() {
        return connectionString != null;
    }

    public static boolean areSame(TableService one, TableService other) {
        return one.table("any").isSameAs(other.table("any"));
    }

    public static URI addressOf(TableService service) {
        return service.table("any").uri().resolve(".");
    }

    public TableService connectTarget(@Nullable String given, Terminal terminal) {
        String text = given != null ? given : terminal.environment().get(TARGET_VARIABLE);
        if (text == null) return connect(terminal);
        if (given == null && text.isBlank()) {
            throw new IllegalArgumentException(TARGET_VARIABLE
                    + " is set, but empty. Give it the target's account, or unset it to use the source's");
        }
        return connect(text, given != null, terminal);
    }

    /** What is wrong in the environment is a failure, and no mistake in the command line. */
    private TableService connect(String text, boolean fromFlag, Terminal terminal) {
        try {
            return connect(text, terminal);
        } catch (IllegalArgumentException e) {
            throw fromFlag ? e : new IllegalStateException(e.getMessage(), e);
        }
    }

    private TableService connect(String text, Terminal terminal) {
        TableService.Builder builder = TableService.builder()
                // Nobody else will try a command's request again, so even a single one waits as a job does.
                .retryPolicy(RetryPolicy.defaults()
                        .withMaxAttempts(Integer.MAX_VALUE)
                        .withDeadline(maxWait))
                .listener(new WaitNotices(terminal, maxWait));
        String command =
                requireNonNullElse(tokenCommand, terminal.environment().getOrDefault(TOKEN_COMMAND_VARIABLE, ""));
        String token =
                terminal.environment().getOrDefault(TOKEN_VARIABLE, "").strip().replaceFirst("^Bearer ", "");
        // A key or a signature in the connection string replaces either kind of token.
        if (!command.isBlank()) {
            TokenProvider provider = new TokenCommand(command);
            builder.credential(
                    tokenScope == null ? Credential.bearer(provider) : Credential.bearer(provider, tokenScope));
        } else if (!token.isEmpty()) {
            TokenProvider.Token fixed = new TokenProvider.Token(token, Instant.parse("9999-01-01T00:00:00Z"));
            builder.credential(Credential.bearer((scope, tenant) -> fixed));
        }
        builder.connectionString(text);
        try {
            return (unsorted ? builder.unsortedResults() : builder).build();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    Words.ofFailure(e).replace("the builder needs credential(...)", "set " + TOKEN_VARIABLE), e);
        }
    }
}
