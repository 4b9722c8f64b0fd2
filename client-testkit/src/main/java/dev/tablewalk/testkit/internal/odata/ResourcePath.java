package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a path names: the account, a table, "Tables" or "$batch", and perhaps one entity or one entry of the table list.
 *
 * @param name empty for the account
 */
record ResourcePath(
        boolean secondary,
        String name,
        @Nullable StoredKey key,
        @Nullable String listed) {
    static final String SECONDARY = "-secondary";

    private static final String QUOTED = " *'((?:[^']++|'')*+)' *";
    private static final String KEY = " *(PartitionKey|RowKey) *=" + QUOTED;
    private static final Pattern ACCOUNT = Pattern.compile("/*+" + Account.NAME + "(" + SECONDARY + ")?(?:/|$)");
    private static final Pattern RESOURCE =
            Pattern.compile("/*+([^/(]*+)(?:\\((?:" + KEY + "," + KEY + "|" + QUOTED + ")?\\))?/*+");

    /** A request inside a batch may leave the account out. */
    static ResourcePath of(HttpRequest request, boolean inBatch) {
        String whole = HttpRequest.decode(request.path());
        Matcher account = ACCOUNT.matcher(whole);
        boolean named = account.lookingAt();
        Matcher path = RESOURCE.matcher(whole).region(named ? account.end() : 0, whole.length());
        if (!(named || inBatch)
                || !path.matches()
                || (path.group(2) != null && path.group(2).equals(path.group(4)))) {
            throw ServiceError.bad("InvalidUri", "The URL names no resource of " + Account.NAME + ".")
                    .early();
        }
        StoredKey key = null;
        if (path.group(2) != null) {
            boolean usual = path.group(2).equals("PartitionKey");
            key = new StoredKey(
                    path.group(usual ? 3 : 5).replace("''", "'"),
                    path.group(usual ? 5 : 3).replace("''", "'"));
            StorageLimits.checkKey(key);
        }
        return new ResourcePath(named && account.group(1) != null, path.group(1), key, path.group(6));
    }

    boolean isTableList() {
        return name.equalsIgnoreCase("Tables") && key == null;
    }

    /** The name, where it has to be that of a table. */
    String table(Account account) {
        if (listed != null) {
            throw ServiceError.invalid(
                            "The number of keys specified in the URI does not match number of key properties for the resource '"
                                    + Account.NAME + "." + name + "'.")
                    .early();
        }
        try {
            if (!account.isCosmos() && !StorageLimits.isSystemTable(name)) StorageLimits.checkTableName(name);
            return name;
        } catch (ServiceError badName) {
            throw badName.early();
        }
    }
}
