package dev.tablewalk.cli;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.cli.command.Advice;
import dev.tablewalk.cli.command.ExitCode;
import dev.tablewalk.cli.command.RootCommand;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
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
                .registerConverter(Path.class, Main::path)
                .registerConverter(ZoneId.class, Main::zone)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }

    /** Java would take an empty path as the current folder. */
    private static Path path(String text) {
        if (text.isEmpty()) throw new CommandLine.TypeConversionException("it is empty. Is a variable unset?");
        return Path.of(text);
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new CommandLine.TypeConversionException(
                    "'" + text + "' is no time zone, like Europe/Paris or +01:00");
        }
    }

    static int run(Terminal terminal, String... args) {
        StringWriter help = new StringWriter();
        CommandLine command = parser(terminal)
                .setOut(new PrintWriter(help))
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setExecutionStrategy(Main::execute)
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

    /** The parser lets a request for help excuse anything. A script must not take a help page for a row. */
    private static int execute(CommandLine.ParseResult parsed) {
        CommandLine.ParseResult last = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
        CommandLine command = last.commandSpec().commandLine();
        if (!last.unmatched().isEmpty()) throw new CommandLine.UnmatchedArgumentException(command, last.unmatched());
        boolean lacksAKey =
                command.getCommandName().equals("get") && last.hasMatchedPositional(0) && !last.hasMatchedPositional(2);
        boolean helps = last.isUsageHelpRequested() || last.isVersionHelpRequested();
        if (lacksAKey && helps && !last.originalArgs().contains("--help")) {
            throw new CommandLine.ParameterException(command, "A key is missing");
        }
        return new CommandLine.RunLast().execute(parsed);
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
        boolean dashedKey = e.getCommandLine().getCommandName().equals("get")
                && Stream.of(args).anyMatch(arg -> arg.matches("-[^-].*"));
        if (dashedKey) terminal.problem("If a key starts with a dash, put -- before the keys.");
        terminal.problem((guesses.isEmpty() || dashedKey ? "" : "Did you mean " + guesses.get(0) + "? ") + "See '"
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
        boolean misused =
                (e instanceof IllegalArgumentException && !terminal.hasBegunWork()) || Advice.blamesAnArgument(e);
        return misused ? ExitCode.USAGE : ExitCode.FAILED;
    }
}
