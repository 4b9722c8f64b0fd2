package dev.tablewalk.cli.option;

import dev.tablewalk.transfer.UndoLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of a job that can be undone. One log serves all the tables and files of a command. */
public final class UndoOptions {
    /** Returns the exit code. */
    public interface Work {
        int run() throws IOException;
    }

    @Option(
            names = "--undo-log",
            paramLabel = "FILE",
            description =
                    "Save each row in this file before it is written, so that 'tablewalk undo FILE' can put it back.")
    private @Nullable Path path;

    private @Nullable UndoLog log;

    public <J> J apply(J job, BiFunction<J, UndoLog, J> setting) {
        if (path == null) return job;
        if (path.toString().equals("-")) {
            throw new IllegalArgumentException("An undo log must be a file, so it cannot go to standard output");
        }
        if (log == null) log = UndoLog.at(path);
        return setting.apply(job, log);
    }

    /** Runs the command's work. Only if that comes to its end is the log finished. */
    public int around(Work work) throws IOException {
        try {
            int exit = work.run();
            if (log != null) log.finish();
            return exit;
        } finally {
            if (log != null) log.close();
        }
    }
}
