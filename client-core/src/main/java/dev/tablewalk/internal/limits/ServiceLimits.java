package dev.tablewalk.internal.limits;

import dev.tablewalk.internal.text.Text;
import java.time.Instant;
import java.util.List;

/** The service's limits. Where its documents disagree, these are the more generous reading. */
public final class ServiceLimits {
    /** A row's own properties, without the three that the service keeps. */
    public static final int MAX_PROPERTIES = 252;

    public static final int MAX_ENTITY_BYTES = 1024 * 1024;

    /** Of one String or Binary value. A character counts as two bytes. */
    public static final int MAX_VALUE_BYTES = 64 * 1024;

    public static final int MAX_NAME_LENGTH = 255;

    /** Microsoft's documents give both this and {@link #SAFE_KEY_LENGTH}. Between the two, the service decides. */
    public static final int MAX_KEY_LENGTH = 1024;

    public static final int SAFE_KEY_LENGTH = 512;
    public static final int MAX_PAGE_ROWS = 1000;
    public static final int MAX_COMPARISONS = 15;
    public static final int MAX_BATCH_WRITES = 100;
    public static final int MAX_BATCH_BYTES = 4 * 1024 * 1024;
    public static final int MAX_COSMOS_BATCH_BYTES = 2_000_000;

    /** The properties that every row has. */
    public static final List<String> SYSTEM_PROPERTIES = List.of("PartitionKey", "RowKey", "Timestamp");

    /** Cosmos DB keeps these for itself, and has been seen to answer them with a 500. See learn.microsoft.com/azure/cosmos-db/table/faq. */
    public static final List<String> RESERVED_ON_COSMOS = List.of("id", "ID", "rid", "etag", "ResourceId", "ttl");

    public static final Instant FIRST_DATE = Instant.parse("1601-01-01T00:00:00Z");

    private ServiceLimits() {}

    /** Throws an IllegalArgumentException unless a user's property may have this name. */
    public static void checkPropertyName(String name) {
        checkNotReserved(name);
        checkNameShape(name);
    }

    /** These names would change the meaning of the JSON around them. */
    public static void checkNotReserved(String name) {
        if (SYSTEM_PROPERTIES.contains(name) || name.startsWith("odata.") || name.contains("@odata.")) {
            throw new IllegalArgumentException(
                    "The property name " + Text.quote(name) + " belongs to the service; choose another");
        }
    }

    public static void checkNameShape(String name) {
        if (name.length() > MAX_NAME_LENGTH || !Text.isIdentifier(name)) {
            throw new IllegalArgumentException(Text.quote(name) + " is not a legal property name: use up to "
                    + MAX_NAME_LENGTH + " letters, digits and underscores, and do not start with a digit");
        }
    }

    /** Returns the key if the service may accept it. The advice ends the message about a forbidden character. */
    public static String checkKey(String key, String advice) {
        if (key.length() > MAX_KEY_LENGTH) {
            throw new IllegalArgumentException(
                    "The key " + Text.quote(key) + " has " + key.length() + " characters, over the limit of "
                            + MAX_KEY_LENGTH + "; key the row by a hash, and keep the text in a property");
        }
        for (int i = 0; i < key.length(); i++) {
            if (isForbiddenInKeys(key.charAt(i))) {
                throw new IllegalArgumentException("The key " + Text.quote(key) + " holds " + Text.quote(key.charAt(i))
                        + ", which keys forbid" + advice);
            }
        }
        return Text.requireWellFormed(key);
    }

    public static boolean isForbiddenInKeys(int c) {
        return Character.isISOControl(c) || c == '/' || c == '\\' || c == '#' || c == '?';
    }
}
