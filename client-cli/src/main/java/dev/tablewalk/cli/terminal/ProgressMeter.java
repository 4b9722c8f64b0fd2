package dev.tablewalk.cli.terminal;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.transfer.internal.io.Display;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A progress bar on standard error, redrawn five times a second. It wipes itself when closed. Thread-safe. */
public final class ProgressMeter implements AutoCloseable {
    private static final int BAR_WIDTH = 24;
    private static final long REDRAW_MILLIS = 200;

    private final Terminal terminal;
    private final String task;
    private final boolean fills;
    private final long started = System.nanoTime();
    private long firstRows = -1;
    private double done;
    private String figures = "";
    private boolean closed;

    /** A service cannot say how many rows are to come, so only a file gives a bar that fills. */
    public ProgressMeter(Terminal terminal, String task, boolean fills) {
        this.terminal = terminal;
        this.task = task;
        this.fills = fills;
        draw();
    }

    public synchronized void show(long rows, double fraction) {
        // A resumed run starts with rows that took no time.
        if (firstRows < 0) firstRows = rows;
        done = fraction;
        figures = Display.rows(rows) + ", "
                + Display.count((long) ((rows - firstRows) * 1e9 / (System.nanoTime() - started))) + "/s";
    }

    private synchronized void draw() {
        if (closed) return;
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
        String bar = fills
                ? "=".repeat((int) (done * BAR_WIDTH))
                : " ".repeat((int) (millis / REDRAW_MILLIS % (BAR_WIDTH - 2))) + "<=>";
        terminal.showStatus(String.format(
                Locale.ROOT,
                "%s [%s] %s%d:%02d %s",
                task,
                TextWidth.pad(bar, BAR_WIDTH),
                fills ? Math.round(done * 100) + "% " : "",
                millis / 60_000,
                millis / 1000 % 60,
                figures));
        Platform.SYSTEM.schedule(TimeUnit.MILLISECONDS.toNanos(REDRAW_MILLIS), this::draw);
    }

    @Override
    public synchronized void close() {
        closed = true;
        terminal.clearStatus();
    }
}
