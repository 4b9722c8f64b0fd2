package dev.tablewalk.cli.option;

import dev.tablewalk.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** The flags that say how much goes to standard error. */
public final class OutputOptions {
    @Option(names = "--quiet", order = 81, description = "Print no notes, only errors.")
    private boolean quiet;

    @Option(
            names = "--progress",
            paramLabel = "STYLE",
            order = 82,
            description = "auto is a bar in a terminal, plain is a line every 10 seconds, for a log, and none is off.")
    private Terminal.Progress progress = Terminal.Progress.AUTO;

    public void applyTo(Terminal terminal) {
        terminal.configure(quiet, progress);
    }
}
