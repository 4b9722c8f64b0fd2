package dev.tablewalk.cli.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names a second account. */
public final class TargetOptions {
    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            order = 89,
            description = "The target's account; or set " + AccountOptions.TARGET_VARIABLE
                    + ". By default it is the source's.")
    private @Nullable String connectionString;

    public @Nullable String connectionString() {
        return connectionString;
    }
}
