package dev.tablewalk.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The command's surroundings: its streams, its environment, and Ctrl-C. Output is always UTF-8. */
public final class Terminal {
    /** Whoever read our output has seen enough. */
    public static final class ClosedPipe extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** How progress is shown. */
    public enum Progress {
        AUTO,
        PLAIN,
        NONE
    }

    private static final int STATUS_WIDTH = 78;
    private static final int USUAL_WIDTH = 80;
    private static final int LEAST_WIDTH = 40;
    private static final Pattern SECRET = Pattern.compile("(?i)(AccountKey\\s*=|sig=)[^;&'\\s]+|[A-Za-z0-9+/]{86}==");

    private final Map<String, String> environment;
    private final PrintStream err;
    private boolean statusShown;
    private @Nullable BufferedReader answers;
    private final InputStream in;
    private final Writer out;
    private final IntPredicate isTerminal;
    private final CountDownLatch finished = new CountDownLatch(1);
    private final OutputStream rawOut;
    private final Summary summary = new Summary();
    private boolean summaryWanted;
    private boolean outIsTaken;
    private @Nullable Boolean outIsTerminal;
    private @Nullable Boolean errIsTerminal;
    private volatile boolean quiet;
    private Progress progress = Progress.AUTO;
    private volatile boolean working;
    private boolean broken;
    private volatile boolean stopping;
    private volatile boolean stopsItself;

    public Terminal(
            Map<String, String> environment,
            InputStream in,
            OutputStream out,
            OutputStream err,
            IntPredicate isTerminal) {
        this.environment = environment;
        this.in = in;
        rawOut = out;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        this.err = new PrintStream(err, true, UTF_8);
        this.isTerminal = isTerminal;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public void configure(boolean onlyErrors, Progress style) {
        quiet = onlyErrors;
        progress = style;
    }

    public boolean isQuiet() {
        return quiet;
    }

    public InputStream in() {
        return in;
    }

    /** Standard output for an export. The summary then goes to standard error. */
    public OutputStream takeOut() {
        outIsTaken = true;
        return rawOut;
    }

    public Summary summary() {
        return summary;
    }

    public void wantSummary() {
        summaryWanted = true;
    }

    public void printSummary() {
        if (!summaryWanted || broken) return;
        if (outIsTaken) {
            err.println(summary.json());
        } else {
            println(summary.json());
            flush();
        }
    }

    /** From here on, what is refused is no longer the command line's fault. */
    public void beginWork() {
        working = true;
    }

    public boolean hasBegunWork() {
        return working;
    }

    public Optional<ProgressMeter> startMeter(String task) {
        boolean shown = progress == Progress.PLAIN || (progress == Progress.AUTO && !quiet && errIsTerminal());
        return shown ? Optional.of(new ProgressMeter(this, task, progress == Progress.PLAIN)) : Optional.empty();
    }

    /** The columns of the terminal that standard output is. Anything else has no limit. */
    public int width() {
        if (!outIsTerminal()) return Integer.MAX_VALUE;
        String columns = environment.getOrDefault("COLUMNS", "").strip();
        if (!columns.matches("[1-9]\\d{0,3}")) columns = sizeOfTerminal().replaceFirst("^\\d+ ", "");
        return Math.max(LEAST_WIDTH, columns.matches("[1-9]\\d{0,3}") ? Integer.parseInt(columns) : USUAL_WIDTH);
    }

    /** Its lines and columns, or nothing. */
    private static String sizeOfTerminal() {
        try {
            return new String(
                            new ProcessBuilder("/bin/sh", "-c", "stty size </dev/tty")
                                    .start()
                                    .getInputStream()
                                    .readAllBytes(),
                            UTF_8)
                    .strip();
        } catch (IOException noShell) {
            return "";
        }
    }

    public static Terminal system() {
        // Not System.out, which swallows the error of a closed pipe or a full disk.
        Terminal terminal = new Terminal(
                System.getenv(), System.in, new FileOutputStream(FileDescriptor.out), System.err, Terminal::isTerminal);
        Runtime.getRuntime().addShutdownHook(new Thread(terminal::awaitStop));
        return terminal;
    }

    /** Java can only tell whether standard input and output both are terminals. */
    @SuppressWarnings("SystemConsoleNull") // On JDK 22 to 24 the fallback errs toward a terminal, which is harmless.
    private static boolean isTerminal(int descriptor) {
        try {
            return new ProcessBuilder("/bin/sh", "-c", "test -t " + descriptor)
                            .inheritIO()
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException noShell) {
            return System.console() != null;
        }
    }

    private void awaitStop() {
        stopping = true;
        try {
            if (stopsItself && !finished.await(30, TimeUnit.SECONDS)) {
                problem("Stopped without waiting any longer; the last checkpoint stands.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether Ctrl-C was pressed. */
    public boolean stopRequested() {
        return stopping;
    }

    /** Whether Ctrl-C waits for the command to notice {@link #stopRequested()} and wind down, or ends the JVM at once. */
    public void windDownOnStop(boolean on) {
        stopsItself = on;
    }

    /** Draws a line on standard error that the next one overwrites. */
    synchronized void showStatus(String line) {
        err.print("\r" + TextWidth.pad(TextWidth.fit(line, STATUS_WIDTH), STATUS_WIDTH));
        statusShown = true;
    }

    synchronized void clearStatus() {
        if (statusShown) err.print("\r" + " ".repeat(STATUS_WIDTH) + "\r");
        statusShown = false;
    }

    public void finished() {
        finished.countDown();
    }

    public synchronized boolean outIsTerminal() {
        if (outIsTerminal == null) outIsTerminal = isTerminal.test(1);
        return outIsTerminal;
    }

    public synchronized boolean errIsTerminal() {
        if (errIsTerminal == null) errIsTerminal = isTerminal.test(2);
        return errIsTerminal;
    }

    public void print(String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw outputFailed(e);
        }
    }

    public void println(String line) {
        print(line + "\n");
    }

    /** A line that a person should see at once, and not in the middle of a progress bar. */
    public synchronized void printNow(String line) {
        println(line);
        if (!outIsTerminal()) return;
        clearStatus();
        flush();
    }

    public void flush() {
        if (broken) return;
        try {
            out.flush();
        } catch (IOException e) {
            throw outputFailed(e);
        }
    }

    private RuntimeException outputFailed(IOException e) {
        broken = true;
        return String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")
                ? new ClosedPipe()
                : new UncheckedIOException("Cannot write the output: " + e.getMessage(), e);
    }

    /** A line for the person, not for the pipe. */
    public void note(String line) {
        if (!quiet) problem(line);
    }

    /** The same for a line that must be seen even when notes are off. */
    public synchronized void problem(String line) {
        clearStatus();
        err.println(Words.printable(masked(line)));
    }

    /** A notice that even a quiet job must give. */
    public void warn(String message) {
        summary.append("notices", message);
        problem("Warning: " + message + ".");
    }

    /** A mistyped command line may hold a secret. */
    public static String masked(String text) {
        return SECRET.matcher(text).replaceAll("$1***");
    }

    public void error(String message) {
        problem("tablewalk: " + message);
    }

    public boolean confirm(String question) throws IOException {
        windDownOnStop(false);
        err.print(Words.printable(question) + " [y/N] ");
        err.flush();
        if (answers == null) answers = new BufferedReader(new InputStreamReader(in, UTF_8));
        String answer = answers.readLine();
        if (answer == null) err.println();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
