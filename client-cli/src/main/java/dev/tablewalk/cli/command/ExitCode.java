package dev.tablewalk.cli.command;

/** The exit codes other than zero. Scripts rely on them, so they never change. */
public final class ExitCode {
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int REJECTED = 3;
    public static final int DIFFERENT = 4;
    public static final int NO_SUCH_ROW = 5;
    public static final int STOPPED = 130;

    private ExitCode() {}

    /** The status in a summary. */
    public static String name(int code) {
        return switch (code) {
            case 0 -> "ok";
            case USAGE -> "usage";
            case REJECTED -> "rejected";
            case DIFFERENT -> "different";
            case STOPPED -> "stopped";
            default -> "failed";
        };
    }
}
