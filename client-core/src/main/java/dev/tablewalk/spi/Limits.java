package dev.tablewalk.spi;

import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.limits.ServiceLimits;
import java.time.Instant;
import java.util.List;

/** The service's limits, and the checks on names, keys and settings that the sibling modules share with the core. */
public final class Limits {
    public static final int MAX_PROPERTIES = ServiceLimits.MAX_PROPERTIES;
    public static final int MAX_ENTITY_BYTES = ServiceLimits.MAX_ENTITY_BYTES;
    public static final int MAX_BATCH_WRITES = ServiceLimits.MAX_BATCH_WRITES;
    public static final int MAX_KEY_LENGTH = ServiceLimits.MAX_KEY_LENGTH;
    public static final int MAX_PAGE_ROWS = ServiceLimits.MAX_PAGE_ROWS;
    public static final List<String> SYSTEM_PROPERTIES = ServiceLimits.SYSTEM_PROPERTIES;
    public static final Instant FIRST_DATE = ServiceLimits.FIRST_DATE;

    private Limits() {}

    public static void checkPropertyName(String name) {
        ServiceLimits.checkPropertyName(name);
    }

    public static void checkNotReserved(String name) {
        ServiceLimits.checkNotReserved(name);
    }

    /** The advice ends the message about a forbidden character. */
    public static String checkKey(String key, String advice) {
        return ServiceLimits.checkKey(key, advice);
    }

    public static int inRange(String setting, int value, int min, int max) {
        return Arguments.inRange(setting, value, min, max);
    }
}
