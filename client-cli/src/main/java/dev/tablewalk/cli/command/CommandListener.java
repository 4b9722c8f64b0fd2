package dev.tablewalk.cli.command;

import dev.tablewalk.Scan;
import dev.tablewalk.cli.terminal.ProgressMeter;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Pace;
import dev.tablewalk.transfer.TransferJob;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Connects a job or a scan to the terminal: its progress to the meter, its notices to standard error, and Ctrl-C to its cancellation. */
final class CommandListener implements TransferListener, AutoCloseable {
    private final Terminal terminal;
    private final String command;
    /** The rows of the table, if an earlier pass has counted them; otherwise negative. */
    private final long total;

    private volatile @Nullable ProgressMeter meter;
    private volatile long rows;
    private volatile String scope = "";
    private volatile @Nullable String earlierRejects;

    CommandListener(Terminal terminal, String command, long total) {
        this.terminal = terminal;
        this.command = command;
        this.total = total;
    }

    CommandListener(Terminal terminal, String command) {
        this(terminal, command, -1);
    }

    static <J extends TransferJob<J, R>, R> R run(J job, Terminal terminal, String command) {
        return new CommandListener(terminal, command).run(job);
    }

    <J extends TransferJob<J, R>, R> R run(J job) {
        try {
            return job.listener(this).cancelWhen(terminal::stopRequested).run();
        } finally {
            close();
        }
    }

    <T> Scan<T> watch(Scan<T> scan) {
        onStep(Step.READ_TABLE);
        return scan.onProgress(progress -> {
                    onPace(progress.pace());
                    show(progress.rows(), OptionalDouble.empty());
                })
                .cancelWhen(terminal::stopRequested);
    }

    /** Asks whether to go on after a check. Whoever answers must have seen which rows it was about. */
    boolean confirm(String question) throws IOException {
        if (terminal.isQuiet()) terminal.problem(scope);
        return terminal.confirm(question);
    }

    /** Where an import has put the rejects of an earlier one, in words. */
    Optional<String> earlierRejects() {
        return Optional.ofNullable(earlierRejects);
    }

    /** As of the latest progress. */
    long rows() {
        return rows;
    }

    @Override
    public void onStep(Step step) {
        endStep();
        terminal.beginWork();
        terminal.windDownOnStop(true);
        meter = terminal.startMeter(step == Step.WRITE_CSV ? "to CSV" : step == Step.CHECK ? "check" : command)
                .orElse(null);
    }

    @Override
    public void onProgress(Progress progress) {
        show(progress.rows(), progress.fraction());
    }

    @Override
    public void onPace(Pace pace) {
        ProgressMeter current = meter;
        if (current != null) current.show(pace);
    }

    private void show(long rowsSoFar, OptionalDouble fraction) {
        rows = rowsSoFar;
        ProgressMeter current = meter;
        if (current != null) {
            current.show(rowsSoFar, total > 0 ? OptionalDouble.of((double) rowsSoFar / total) : fraction);
        }
    }

    @Override
    public void onNotice(TransferReason reason, String message) {
        terminal.summary().append("notices", message);
        if (reason == TransferReason.STOPPED_EARLY) {
            terminal.problem(message + ".");
        } else if (reason == TransferReason.SCOPE) {
            scope = Character.toUpperCase(message.charAt(0)) + message.substring(1) + ".";
            terminal.note(scope);
        } else if (reason == TransferReason.REJECTS_KEPT) {
            earlierRejects = message;
        } else if (reason == TransferReason.FIRST_PAGE_ONLY
                || reason == TransferReason.UNFINISHED_LINE
                || reason == TransferReason.NOTHING_RESTORED
                || reason == TransferReason.PROPERTY_NOT_FOUND) {
            // Data is missing, so even a quiet job must say so.
            terminal.problem("Warning: " + message + ".");
        } else if (reason != TransferReason.RESUMED) {
            terminal.note((reason == TransferReason.PARTIAL_ROWS ? "Warning: " : "Note: ") + message + ".");
        }
    }

    @Override
    public String advice(TransferReason reason) {
        // An update has no flag for how values are read.
        boolean readsValues = reason == TransferReason.TIME_ZONE_ASSUMED
                || reason == TransferReason.AMBIGUOUS_DATE
                || reason == TransferReason.AMBIGUOUS_NUMBER
                || reason == TransferReason.AMBIGUOUS_BINARY;
        return readsValues && !List.of("import", "verify").contains(command) ? "" : Advice.of(reason);
    }

    @Override
    public void close() {
        endStep();
    }

    /** Takes the meter off the screen. */
    void endStep() {
        ProgressMeter current = meter;
        if (current != null) current.close();
        meter = null;
    }
}
