package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.TargetOptions;
import dev.tablewalk.cli.option.TemplateOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.SyncJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sync",
        description = "Makes a table equal to another, by writing only the rows that differ.",
        footer = {
            "%nExample:",
            "  tablewalk sync books booksCopy --create --delete",
            "  tablewalk sync orders padded --create --delete --row-key '{RowKey:pad10}'",
            "  tablewalk sync --all-tables --create --delete --repeat \\",
            "      --target-connection-string \"$NEW\""
        })
final class SyncCommand extends MirrorCommand {
    /** After this many rounds over an account, each table repeats by itself, which notices one that can never become equal. */
    private static final int ROUNDS_IN_TURN = 2;

    @Parameters(index = "0", arity = "0..1", paramLabel = "SOURCE", description = "The table to read.")
    private @Nullable String sourceName;

    @Parameters(index = "1", arity = "0..1", paramLabel = "TARGET", description = "The table to write.")
    private @Nullable String targetName;

    @Option(
            names = "--all-tables",
            description = "Every table of the account, into the target's. No table is ever dropped.")
    private boolean allTables;

    @Option(names = "--repeat", description = "Go on until a pass finds nothing to do.")
    private boolean repeat;

    @Mixin
    private TemplateOptions template = new TemplateOptions();

    @Mixin
    private TargetOptions targetAccount = new TargetOptions();

    @Override
    int run(Terminal terminal, Summary summary) {

        if (!allTables && sourceName != null && targetName != null) {
            return sync(
                    service().table(sourceName), target(targetAccount).table(targetName), repeat, terminal, summary);
        }
        if (!allTables || sourceName != null) {
            throw new IllegalArgumentException("Either name a source and a target, or give --all-tables");
        }
        template.requireNone("--all-tables");
        TableService source = service();
        TableService target = otherAccount(targetAccount);
        nameSides(accountOf(source), accountOf(target), summary);
        // One busy table must not keep the others waiting, and one that was quiet early may have changed by the end.
        for (int round = 1; ; round++) {
            long before = differences(summary);
            boolean settle = round > ROUNDS_IN_TURN;
            EachTable.run(
                    EachTable.allIn(source),
                    terminal,
                    summary,
                    (name, part) -> sync(source.table(name), target.table(name), settle, terminal, part));
            if (!repeat || differences(summary) == before) return 0;
        }
    }

    /** A row that could not be deleted is still a difference. */
    private long differences(Summary summary) {
        return summary.total("added")
                + summary.total("changed")
                + summary.total("deleted")
                + (deletes() ? summary.total("kept") : 0);
    }

    private int sync(Table source, Table target, boolean untilEqual, Terminal terminal, Summary summary) {
        if (repeat && isDryRun()) {
            throw new IllegalArgumentException("A dry run cannot repeat, since each pass would find the same");
        }
        String prefix = allTables ? Words.printable(source.name()) + ": " : "";
        nameSides(source.uri(), target.uri(), summary);
        return mirror(
                SyncJob.of(source, target).template(template.template()).repeat(untilEqual),
                false,
                prefix,
                terminal,
                summary);
    }
}
