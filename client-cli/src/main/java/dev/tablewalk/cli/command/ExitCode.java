package dev.tablewalk.cli.command;

/** The exit codes other than zero. Scripts rely on them, so they never change. */
public final class ExitCode {
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int REJECTED = 3;
    public static final int DIFFERENT = 4;
    public static final int STOPPED = 130;

    private ExitCode() {}
}
