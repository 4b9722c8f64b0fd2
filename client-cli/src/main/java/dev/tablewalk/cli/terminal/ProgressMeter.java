package dev.tablewalk.cli.terminal;

import dev.tablewalk.model.Pace;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Progress on standard error: a bar that is redrawn and wipes itself, or plain lines for a log. Thread-safe. */
public final class ProgressMeter implements AutoCloseable {
    private static final int BAR_WIDTH = 16;
    private static final long REDRAW_MILLIS = 200;
    private static final long LINE_MILLIS = 10_000;
    private static final long HELD_MILLIS = 3000;
    /** Before this, an estimate would mostly measure the start. */
    private static final long FIRST_ESTIMATE_MILLIS = 1000;

    private final Terminal terminal;
    private final String task;
    private final boolean plain;
    private final long started = System.nanoTime();
    private long firstRows = -1;
    private double firstDone;
    private long rows;
    /** From 0 to 1, or negative while the total is not known. A service cannot say how many rows are to come. */
    private double done = -1;

    private @Nullable Pace held;
    private long heldAt;
    private boolean closed;

    public ProgressMeter(Terminal terminal, String task, boolean plain) {
        this.terminal = terminal;
        this.task = task;
        this.plain = plain;
        draw();
    }

    public synchronized void show(long rowsSoFar, OptionalDouble fraction) {
        rows = rowsSoFar;
        done = Math.min(1, fraction.orElse(-1));
        // A resumed run starts with rows that took no time.
        if (firstRows < 0) firstDone = done;
        if (firstRows < 0) firstRows = rows;
    }

    /** A copy hears of two accounts in turn, so one that is held stays on show for a while. */
    public synchronized void show(Pace pace) {
        if (pace.heldBy() == Pace.Limit.NONE) return;
        held = pace;
        heldAt = millis();
    }

    private synchronized void draw() {
        if (closed) return;
        long millis = millis();
        if (plain) {
            terminal.problem(task + ": " + figures(millis));
        } else {
            String bar = done >= 0
                    ? "=".repeat((int) (done * BAR_WIDTH))
                    : " ".repeat((int) (millis / REDRAW_MILLIS % (BAR_WIDTH - 2))) + "<=>";
            terminal.showStatus(task + " [" + TextWidth.pad(bar, BAR_WIDTH) + "] " + figures(millis));
        }
        CompletableFuture.delayedExecutor(plain ? LINE_MILLIS : REDRAW_MILLIS, TimeUnit.MILLISECONDS)
                .execute(this::draw);
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    }

    private String figures(long millis) {
        if (firstRows < 0) return clock(millis);
        boolean estimates = done > firstDone && done < 1 && millis >= FIRST_ESTIMATE_MILLIS;
        return (done < 0 ? "" : Math.round(done * 100) + "% ") + clock(millis)
                + (estimates ? " ETA " + clock((long) (millis * (1 - done) / (done - firstDone))) : "")
                + " " + Words.rows(rows) + ", " + speed(millis);
    }

    private String speed(long millis) {
        if (held == null || millis - heldAt > HELD_MILLIS) {
            return Words.count((rows - firstRows) * 1000 / Math.max(1, millis)) + "/s";
        }
        return Words.count(held.rowsPerSecond()) + "/s (" + (held.heldBy() == Pace.Limit.CAP ? "capped" : "throttled")
                + ")";
    }

    private static String clock(long millis) {
        long seconds = millis / 1000;
        return seconds < 3600
                ? String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }

    @Override
    public synchronized void close() {
        if (plain && !closed && firstRows >= 0) terminal.problem(task + ": " + figures(millis()));
        closed = true;
        terminal.clearStatus();
    }
}
