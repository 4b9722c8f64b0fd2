package dev.tablewalk.internal.wire;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.text.Text;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules for a table's name, which differ between the services, and its spelling in a URL. */
public final class TableName {
    private static final Pattern ON_STORAGE = Pattern.compile("[A-Za-z][A-Za-z0-9]{2,62}|\\$Metrics[A-Za-z]{1,55}");
    private static final Pattern ON_COSMOS = Pattern.compile("[^/\\\\#?\\p{Cntrl}]{1,255}(?<! )");

    /** As a path, these would mean something other than a table. */
    private static final Set<String> RESERVED = Set.of("tables", "$batch", ".", "..");

    /** A connection string in the wrong place must not become a name, which messages and URLs show. */
    private static final Pattern SECRET = Pattern.compile("(?i)(AccountKey|sig)=|==$");

    private TableName() {}

    public static void check(String name, Dialect dialect) {
        boolean cosmos = dialect == Dialect.COSMOS;
        if ((cosmos ? ON_COSMOS : ON_STORAGE).matcher(name).matches()
                && !RESERVED.contains(name.toLowerCase(Locale.ROOT))
                && !SECRET.matcher(name).find()
                && !Text.hasLoneSurrogate(name)) {
            return;
        }
        throw new IllegalArgumentException(
                (name.contains("=") ? "That" : Text.quote(name)) + " is not a legal table name: "
                        + (cosmos
                                ? "use up to 255 characters without / \\ # ? or a space at the end"
                                : "use 3 to 63 letters and digits, start with a letter")
                        + ", and avoid \"tables\"");
    }

    public static String inPath(String name) {
        return name.startsWith("$Metrics") && ON_STORAGE.matcher(name).matches() ? name : Text.percentEncode(name);
    }

    /** Only Cosmos DB tells upper from lower case. */
    public static boolean same(String one, String other, Dialect dialect) {
        return dialect == Dialect.COSMOS ? one.equals(other) : one.equalsIgnoreCase(other);
    }
}
