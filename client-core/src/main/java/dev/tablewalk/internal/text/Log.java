package dev.tablewalk.internal.text;

/** Loaded on first use, so that a quiet run does not pay for starting the logging system. */
public final class Log {
    public static final System.Logger LOGGER = System.getLogger("dev.tablewalk");

    private Log() {}
}
