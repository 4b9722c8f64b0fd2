package dev.tablewalk.cli;

import dev.tablewalk.Scan;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error, if that is a terminal. It wipes itself when closed. */
final class Meter implements AutoCloseable {
    private static final int WIDTH = 78;
    private static final int STEPS = 100;

    private final Shell shell;
    private final @Nullable ProgressBar bar;
    private final long started = System.nanoTime();
    private long firstRows = -1;
    private volatile boolean closed;

    /** A service cannot say how many rows are to come, so only a file gives a bar that fills. */
    Meter(Shell shell, String task, boolean fills) {
        this.shell = shell;
        bar = !shell.errIsTerminal()
                ? null
                : new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(fills ? STEPS : -1)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(200)
                        .continuousUpdate()
                        .setRenderer((state, width) ->
                                render(task, fills ? state.getNormalizedProgress() : -1, state.getExtraMessage()))
                        .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                        .build();
    }

    private String render(String task, double done, String figures) {
        int room = 24;
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
        int slide = (int) (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started) / 200 % (room - 2));
        String fill = done < 0 ? " ".repeat(slide) + "<=>" : "=".repeat((int) (done * room));
        return String.format(
                Locale.ROOT,
                "%s [%s] %s%d:%02d %s",
                task,
                Cells.pad(fill, room),
                done < 0 ? "" : (int) (done * 100) + "% ",
                seconds / 60,
                seconds % 60,
                figures);
    }

    private synchronized void draw(String line) {
        if (!closed) shell.err.print("\r" + Cells.pad(Cells.fit(line, WIDTH), WIDTH));
    }

    void show(long rows, double fraction) {
        if (bar == null) return;
        // A resumed run starts with rows that took no time.
        if (firstRows < 0) firstRows = rows;
        bar.stepTo(Math.round(Math.min(1, fraction) * STEPS) * (bar.isIndefinite() ? 0 : 1));
        bar.setExtraMessage(Cells.rows(rows) + ", "
                + Cells.count((long) ((rows - firstRows) * 1e9 / (System.nanoTime() - started))) + "/s");
    }

    void show(Scan.Progress progress) {
        show(progress.rows(), 0);
    }

    @Override
    public void close() {
        if (bar == null) return;
        synchronized (this) {
            closed = true;
            shell.err.print("\r" + " ".repeat(WIDTH) + "\r");
        }
        bar.close();
    }
}
