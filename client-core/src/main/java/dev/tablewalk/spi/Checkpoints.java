package dev.tablewalk.spi;

import dev.tablewalk.internal.text.Envelope;

/** Reads what a job that keeps a scan's checkpoint inside its own needs to know of it. */
public final class Checkpoints {
    public static final String PREFIX = "tablewalk-checkpoint:";
    public static final int VERSION = 2;

    private Checkpoints() {}

    /** The rows that the scan had delivered. They follow the fingerprint in every format. */
    public static long rowsIn(String state) {
        Envelope.Reader in = new Envelope.Reader(state.substring(PREFIX.length()), VERSION);
        in.getLong();
        return in.getLong();
    }
}
