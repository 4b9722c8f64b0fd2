package dev.tablewalk.cli.command;

import dev.tablewalk.Scan;
import dev.tablewalk.cli.terminal.ProgressMeter;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.TransferJob;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import org.jspecify.annotations.Nullable;

/** Connects a job or a scan to the terminal: its progress to the bar, its notices to standard error, and Ctrl-C to its cancellation. */
final class CommandListener implements TransferListener, AutoCloseable {
    static final String CHECKPOINT_HELP =
            "Keeps the place in this file, so that the same command resumes after any stop.";

    private final Terminal terminal;
    private final String command;
    private volatile @Nullable ProgressMeter meter;
    private volatile long rows;

    CommandListener(Terminal terminal, String command) {
        this.terminal = terminal;
        this.command = command;
    }

    static <J extends TransferJob<J, R>, R> R run(J job, Terminal terminal, String command) {
        try (CommandListener listener = new CommandListener(terminal, command)) {
            return job.listener(listener).cancelWhen(terminal::stopRequested).run();
        }
    }

    <T> Scan<T> watch(Scan<T> scan) {
        onStep(Step.READ_TABLE);
        return scan.onProgress(progress -> show(progress.rows(), 0)).cancelWhen(terminal::stopRequested);
    }

    /** As of the latest progress. */
    long rows() {
        return rows;
    }

    @Override
    public void onStep(Step step) {
        close();
        // A comparison has nothing to save, and its differences go to the screen.
        terminal.windDownOnStop(step != Step.COMPARE);
        if (step != Step.COMPARE && terminal.errIsTerminal()) {
            meter = new ProgressMeter(terminal, step == Step.WRITE_CSV ? "to CSV" : command, step != Step.READ_TABLE);
        }
    }

    @Override
    public void onProgress(Progress progress) {
        show(progress.rows(), progress.fraction().orElse(0));
    }

    private void show(long rowsSoFar, double fraction) {
        rows = rowsSoFar;
        ProgressMeter current = meter;
        if (current != null) current.show(rowsSoFar, fraction);
    }

    @Override
    public void onNotice(TransferReason reason, String message) {
        terminal.note((reason == TransferReason.STOPPED_EARLY ? "" : "Note: ") + message + ".");
    }

    @Override
    public String advice(TransferReason reason) {
        return Advice.of(reason);
    }

    @Override
    public void close() {
        ProgressMeter current = meter;
        if (current != null) current.close();
        meter = null;
    }
}
