package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command itself, which only lists its subcommands and hands them the terminal. */
@Command(
        name = "tablewalk",
        description = "Looks at, backs up, restores and moves Azure tables of any size.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = RootCommand.Version.class,
        abbreviateSynopsis = true,
        sortOptions = false,
        usageHelpAutoWidth = true,
        subcommands = {
            TablesCommand.class,
            PartitionsCommand.class,
            GetCommand.class,
            QueryCommand.class,
            CountCommand.class,
            SqlCommand.class,
            DescribeCommand.class,
            CreateCommand.class,
            DropCommand.class,
            UpdateCommand.class,
            DeleteCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            CopyCommand.class,
            SyncCommand.class,
            VerifyCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            UndoCommand.class,
            InspectCommand.class,
            SasCommand.class,
            ServeCommand.class
        },
        footer = {"%nExample:", "  tablewalk query books --limit 5"},
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done",
            "1:Failed",
            "2:Bad command line",
            "3:import rejected some rows, or update or undo left some",
            "4:verify found differences",
            "5:get found no such row",
            "130:Stopped by Ctrl-C"
        })
public final class RootCommand {
    final Terminal terminal;

    public RootCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Whether {@code --json} asks this subcommand for a summary. For query and get it asks for rows. */
    public static boolean hasSummary(CommandLine subcommand) {
        return subcommand.getCommand() instanceof JobCommand;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "tablewalk "
                        + requireNonNullElse(RootCommand.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
