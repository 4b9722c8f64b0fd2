package dev.tablewalk.cli;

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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** The command's surroundings: its streams, its environment, and Ctrl-C. Output is always UTF-8. */
final class Shell {
    /** Whoever read our output has seen enough. */
    static final class ClosedPipe extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private static final Pattern SECRET = Pattern.compile("(?i)(AccountKey\\s*=|sig=)[^;&'\\s]+|[A-Za-z0-9+/]{86}==");

    final Map<String, String> environment;
    final PrintStream err;
    private final InputStream in;
    private final Writer out;
    private final IntPredicate terminal;
    private final CountDownLatch finished = new CountDownLatch(1);
    private boolean broken;
    private volatile boolean stopping;
    private volatile boolean stopsItself;

    Shell(Map<String, String> environment, InputStream in, OutputStream out, OutputStream err, IntPredicate terminal) {
        this.environment = environment;
        this.in = in;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        this.err = new PrintStream(err, true, UTF_8);
        this.terminal = terminal;
    }

    static Shell system() {
        // Not System.out, which swallows the error of a closed pipe or a full disk.
        Shell shell = new Shell(
                System.getenv(), System.in, new FileOutputStream(FileDescriptor.out), System.err, Shell::isTerminal);
        Runtime.getRuntime().addShutdownHook(new Thread(shell::awaitStop));
        return shell;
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
                note("Stopped without waiting any longer; the last checkpoint stands.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Tells when Ctrl-C was pressed. Asking for this makes the JVM wait for the command to wind down. */
    BooleanSupplier stopRequests() {
        stopsItself = true;
        return () -> stopping;
    }

    /** Lets Ctrl-C end the JVM at once again. */
    void nothingToWindDown() {
        stopsItself = false;
    }

    void finished() {
        finished.countDown();
    }

    boolean outIsTerminal() {
        return terminal.test(1);
    }

    boolean errIsTerminal() {
        return terminal.test(2);
    }

    void print(String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw outputFailed(e);
        }
    }

    void println(String line) {
        print(line + "\n");
    }

    void flush() {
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

    /** A line for the person, not for the pipe. A mistyped command line may hold a secret, so they are masked. */
    void note(String line) {
        err.println(Cells.visible(SECRET.matcher(line).replaceAll("$1***")));
    }

    void error(String message) {
        note("tablewalk: " + message);
    }

    boolean confirm(String question) throws IOException {
        err.print(question + " [y/N] ");
        err.flush();
        String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
        if (answer == null) err.println();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
