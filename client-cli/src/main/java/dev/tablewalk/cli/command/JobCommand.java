package dev.tablewalk.cli.command;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountOptions;
import dev.tablewalk.cli.option.UndoOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Option;

/** A command that changes something or works through a table, and so has a summary. */
abstract class JobCommand extends AccountCommand {
    @Option(names = "--json", order = 80, description = "Print a summary as one line of JSON, also after a failure.")
    private boolean json;

    private List<String> sides = List.of();

    /** Returns the exit code. */
    abstract int run(Terminal terminal, Summary summary) throws IOException;

    /** A command that can be undone gives its flag here. */
    UndoOptions undoLog() {
        return new UndoOptions();
    }

    /** What to do after Ctrl-C. */
    String howToGoOn() {
        return "Nothing was changed.";
    }

    /** The exit code when the reader of standard output has had enough, as {@code head} does. */
    int exitAfterClosedPipe() {
        return 0;
    }

    @Override
    final int run(Terminal terminal) throws IOException {
        if (json) terminal.wantSummary();
        try {
            int exit = undoLog().around(() -> run(terminal, terminal.summary().put("command", commandName())));
            sides.forEach(terminal::note);
            return exit;
        } catch (Terminal.ClosedPipe e) {
            return exitAfterClosedPipe();
        } catch (CancellationException e) {
            terminal.problem(howToGoOn());
            throw e;
        }
    }

    /** Prints a result on standard output, unless the summary is to stand there alone. */
    final void printResult(Terminal terminal, String line) {
        if (!json) terminal.printNow(line);
    }

    /** Ends the command's notes with both sides in full, since a forgotten second account is easily missed. Of several tables, the first call names the accounts. */
    final void nameSides(Object source, Object target, Summary summary) {
        summary.put("source", source).put("target", target);
        if (sides.isEmpty()) sides = List.of("Source: " + source, "Target: " + target);
    }

    /** Says, after its totals, since when a job that was resumed has been running. */
    static void tellSince(Optional<Instant> began, Terminal terminal, Summary summary) {
        began.ifPresent(time -> {
            summary.put("runningSince", time);
            terminal.note("It resumed from a checkpoint. The job has been running since " + time + ".");
        });
    }

    static URI accountOf(TableService service) {
        return AccountOptions.addressOf(service);
    }
}
