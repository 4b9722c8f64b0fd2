package dev.tablewalk.transfer.internal.io;

import java.util.Map;

/** Tells the columns that other tools add to a row from the row's data, and says what became of each that might be either. */
public record Bookkeeping(Notices notices) {
    /** Whether a column of this name has to be looked at. */
    public static boolean mayBe(String name) {
        return name.equalsIgnoreCase("etag")
                || name.equalsIgnoreCase("odata.etag")
                || name.equalsIgnoreCase("TableTimestamp");
    }

    /** Whether this value, of a column that {@link #mayBe} bookkeeping, is left out. */
    public boolean drops(String name, Object value) {
        boolean time = name.equalsIgnoreCase("TableTimestamp");
        boolean dropped = time || value instanceof Map || value.toString().matches("(?s)(W/)?[\\\\\"]*datetime'.*|\\*");
        if (dropped) {
            ignored(name, time ? "Timestamp" : "ETag");
        } else {
            kept(name, "its values are not the service's ETags");
        }
        return dropped;
    }

    public void ignored(String name, String takenFor) {
        notices.tell(
                Reason.BOOKKEEPING_IGNORED,
                "the column " + name + " is taken for the service's " + takenFor + " and ignored");
    }

    public void kept(String name, String why) {
        notices.tell(Reason.BOOKKEEPING_KEPT, "the column " + name + " is imported as data, since " + why);
    }
}
