package dev.tablewalk.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.BulkWriteException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point: parses the command line, and turns whatever goes wrong into a line or two and an exit code. */
@Command(
        name = "tablewalk",
        description = "Looks at, backs up, restores and moves Azure tables of any size.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        abbreviateSynopsis = true,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            TablesCommand.class,
            PartitionsCommand.class,
            QueryCommand.class,
            CountCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            CopyCommand.class,
            VerifyCommand.class,
            DeleteCommand.class,
            InspectCommand.class,
            SasCommand.class,
            ServeCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done",
            "1:Failed",
            "2:Bad command line",
            "3:import rejected some rows",
            "4:verify found differences",
            "130:Stopped by Ctrl-C"
        })
public final class Main {
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int REJECTED = 3;
    static final int DIFFERENT = 4;
    static final int STOPPED = 130;

    final Shell shell;

    private Main(Shell shell) {
        this.shell = shell;
    }

    public static void main(String[] args) {
        Shell shell = Shell.system();
        int exit = run(shell, args);
        shell.finished();
        System.exit(exit);
    }

    static CommandLine parser(Shell shell) {
        return new CommandLine(new Main(shell))
                .addSubcommand("completion", new AutoComplete.GenerateCompletion())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
    }

    static int run(Shell shell, String... args) {
        StringWriter help = new StringWriter();
        CommandLine command = parser(shell)
                .setOut(new PrintWriter(help))
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler((e, given) -> usage(shell, e))
                .setExecutionExceptionHandler((e, line, parsed) -> failed(shell, e));
        try {
            if (Stream.of(args).anyMatch(arg -> arg.contains("\ufffd"))) {
                throw new IllegalArgumentException(
                        "An argument has characters that this locale cannot carry; set LC_ALL=C.UTF-8");
            }
            int exit = command.execute(args.length == 0 ? new String[] {"--help"} : args);
            shell.print(help.toString());
            shell.flush();
            return exit;
        } catch (RuntimeException | OutOfMemoryError e) {
            return failed(shell, e);
        }
    }

    private static int usage(Shell shell, CommandLine.ParameterException e) {
        shell.error(String.valueOf(e.getMessage()));
        List<String> guesses =
                e instanceof CommandLine.UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        shell.note((guesses.isEmpty() ? "" : "Did you mean " + guesses.get(0) + "? ") + "See '"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return USAGE;
    }

    private static int failed(Shell shell, Throwable e) {
        if (e instanceof Shell.ClosedPipe) return 0;
        if (e instanceof CancellationException) {
            shell.note("Stopped before the end.");
            return STOPPED;
        }
        shell.error(explain(e));
        return FAILED;
    }

    private static String explain(Throwable e) {
        if (e instanceof BulkWriteException
                && e.getSuppressed().length > 0
                && !(e.getSuppressed()[0] instanceof BulkWriteException)) {
            return explain(e.getSuppressed()[0]);
        }
        if (e instanceof UncheckedIOException wrapped
                && String.valueOf(e.getMessage()).equals(String.valueOf(e.getCause()))) {
            return explain(requireNonNull(wrapped.getCause()));
        }
        if (e instanceof NoSuchFileException) return "No such file or folder: " + e.getMessage();
        if (e instanceof AccessDeniedException) return "Permission denied: " + e.getMessage();
        if (e instanceof OutOfMemoryError) {
            return "Out of memory; lower --parallelism or --page-size, or give java a larger -Xmx";
        }
        return requireNonNullElse(e.getMessage(), e.toString())
                .replace("the builder needs credential(...)", "set " + Connected.TOKEN_VARIABLE)
                .replace("build the TableService with unsortedResults()", "give --unsorted")
                .replace("lower the query's pageSize, or raise the builder's maxReplyBytes", "lower --page-size");
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "tablewalk " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
