package dev.tablewalk.cli;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.cli.command.Advice;
import dev.tablewalk.cli.command.ExitCode;
import dev.tablewalk.cli.command.RootCommand;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;

/** The entry point: parses the command line, and turns whatever goes wrong into a line or two and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Terminal terminal = Terminal.system();
        int exit = run(terminal, args);
        terminal.finished();
        System.exit(exit);
    }

    static CommandLine parser(Terminal terminal) {
        return new CommandLine(new RootCommand(terminal))
                .addSubcommand("completion", new AutoComplete.GenerateCompletion())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }

    static int run(Terminal terminal, String... args) {
        StringWriter help = new StringWriter();
        CommandLine command = parser(terminal)
                .setOut(new PrintWriter(help))
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((e, given) -> usage(terminal, e, given))
                .setExecutionExceptionHandler((e, line, parsed) -> failed(terminal, e));
        requireNonNull(command.getSubcommands().get("completion"))
                .getCommandSpec()
                .usageMessage()
                .description("Prints a script that completes commands and flags in bash and zsh.")
                .footer("%nExample:", "  source <(tablewalk completion)");
        try {
            if (Stream.of(args).anyMatch(arg -> arg.contains("\ufffd"))) {
                throw new IllegalArgumentException(
                        "An argument has characters that this locale cannot carry; set LC_ALL=C.UTF-8");
            }
            int exit = command.execute(args.length == 0 ? new String[] {"--help"} : args);
            terminal.print(help.toString());
            terminal.flush();
            return summarized(terminal, exit);
        } catch (RuntimeException | OutOfMemoryError e) {
            return summarized(terminal, failed(terminal, e));
        }
    }

    private static int summarized(Terminal terminal, int exit) {
        terminal.summary().put("status", ExitCode.name(exit)).put("exitCode", exit);
        try {
            terminal.printSummary();
            return exit;
        } catch (RuntimeException e) {
            return Math.max(exit, failed(terminal, e));
        }
    }

    private static int usage(Terminal terminal, CommandLine.ParameterException e, String[] args) {
        terminal.error(String.valueOf(e.getMessage()));
        if (RootCommand.hasSummary(e.getCommandLine()) && List.of(args).contains("--json")) terminal.wantSummary();
        terminal.summary()
                .put("command", e.getCommandLine().getCommandName())
                .put("error", Terminal.masked(String.valueOf(e.getMessage())));
        List<String> guesses =
                e instanceof CommandLine.UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        terminal.problem((guesses.isEmpty() ? "" : "Did you mean " + guesses.get(0) + "? ") + "See '"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, Throwable e) {
        if (e instanceof Terminal.ClosedPipe) return 0;
        if (e instanceof CancellationException) {
            terminal.problem("Stopped before the end.");
            return ExitCode.STOPPED;
        }
        terminal.error(Advice.explain(e));
        terminal.summary().put("error", Terminal.masked(Advice.explain(e)));
        return e instanceof IllegalArgumentException && !terminal.hasBegunWork() ? ExitCode.USAGE : ExitCode.FAILED;
    }
}
