package dev.tablewalk.testkit;

/** How the service fails during {@link EmbeddedTableService#outage}. No request is carried out in any of them. */
public enum Outage {
    /** Connections are closed without a reply, as when a server restarts. */
    DISCONNECT,
    /** Every request is answered with 503 ServerBusy. */
    BUSY,
    /** Requests get no reply, and their connections stay open until the outage ends. */
    SILENCE
}
