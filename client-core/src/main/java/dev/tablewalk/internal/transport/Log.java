package dev.tablewalk.internal.transport;

/** Loaded on first use, so that a quiet run does not pay for starting the logging system. */
final class Log {
    static final System.Logger LOGGER = System.getLogger("dev.tablewalk");

    private Log() {}
}
