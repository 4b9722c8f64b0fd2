package dev.tablewalk.cli.command;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.transfer.TransferException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.StreamSupport;

/** Runs a job on several tables, and goes on past one that fails for a reason of its own. */
final class EachTable {
    private EachTable() {}

    /** Index tables are left out, since they are only right beside the very rows that they were built from. */
    static List<String> withData(TableService service) {
        return StreamSupport.stream(service.tables().spliterator(), false)
                .filter(name -> !service.table(name).isIndexTable())
                .toList();
    }

    /** An account without tables is more likely the wrong one than a job well done. */
    static List<String> allIn(TableService service) {
        List<String> names = withData(service);
        if (names.isEmpty()) {
            throw new IllegalStateException("The account " + JobCommand.accountOf(service) + " has no tables");
        }
        return names;
    }

    /** The job gives an exit code. The result is a failure if any table failed, and else the highest. */
    static int run(List<String> tables, Terminal terminal, Summary summary, ToIntBiFunction<String, Summary> job) {
        int highest = 0;
        List<String> failed = new ArrayList<>();
        for (String name : tables) {
            Summary part = summary.table(name);
            try {
                highest = Math.max(highest, job.applyAsInt(name, part));
            } catch (TransferException | TableNotFoundException e) {
                if (tables.size() == 1) throw e;
                terminal.error(name + ": " + Advice.explain(e));
                part.put("error", Terminal.masked(Advice.explain(e)));
                failed.add(name);
            }
        }
        if (failed.isEmpty()) return highest;
        throw new IllegalStateException(
                failed.size() + " of " + tables.size() + " tables failed: " + String.join(", ", failed));
    }
}
