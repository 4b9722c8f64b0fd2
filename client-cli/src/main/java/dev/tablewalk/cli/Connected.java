package dev.tablewalk.cli;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.TableService;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.TokenProvider;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** A command that talks to an account. */
abstract class Connected implements Callable<Integer> {
    static final String VARIABLE = "AZURE_STORAGE_CONNECTION_STRING";
    static final String TOKEN_VARIABLE = "TABLEWALK_BEARER_TOKEN";
    static final String TARGET_VARIABLE = "TABLEWALK_TARGET_CONNECTION_STRING";

    @ParentCommand
    private @Nullable Main main;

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

    private final List<TableService> services = new ArrayList<>();

    /** Returns the exit code. */
    abstract int run(Shell shell) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try {
            return run(shell());
        } finally {
            services.forEach(TableService::close);
        }
    }

    private Shell shell() {
        return requireNonNull(main).shell;
    }

    final String connectionString() {
        String text = connectionString != null
                ? connectionString
                : shell().environment.getOrDefault(VARIABLE, "");
        if (text.isBlank()) {
            throw new IllegalArgumentException("No account: set " + VARIABLE
                    + ", or give --connection-string. 'tablewalk serve' starts one to try");
        }
        return text;
    }

    final TableService service() {
        return connect(connectionString());
    }

    /** The second account of a copy or a comparison, which is the first unless one is named. */
    final TableService target(@Nullable String given) {
        String text = given != null ? given : shell().environment.getOrDefault(TARGET_VARIABLE, "");
        return given == null && text.isBlank() ? service() : connect(text);
    }

    private TableService connect(String text) {
        TableService.Builder builder = TableService.builder();
        String token =
                shell().environment.getOrDefault(TOKEN_VARIABLE, "").strip().replaceFirst("^Bearer ", "");
        if (!token.isEmpty()) {
            // A key or a signature in the connection string replaces this.
            TokenProvider.Token fixed = new TokenProvider.Token(token, Instant.parse("9999-01-01T00:00:00Z"));
            builder.credential(Credential.bearer((scope, tenant) -> fixed));
        }
        builder.connectionString(text);
        TableService service = (unsorted ? builder.unsortedResults() : builder).build();
        services.add(service);
        return service;
    }
}
