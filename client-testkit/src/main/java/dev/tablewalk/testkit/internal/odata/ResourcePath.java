package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a path names: a table (or "Tables" or "$batch"), and perhaps one entity or one entry of the table list. */
record ResourcePath(
        String name, @Nullable StoredKey key, @Nullable String listed) {
    private static final String QUOTED = "'((?:[^']++|'')*+)'";
    private static final Pattern PATH = Pattern.compile("/" + Account.NAME + "/([^/(]*)(?:\\((?:PartitionKey=" + QUOTED
            + ", ?RowKey=" + QUOTED + "|" + QUOTED + ")?\\))?");

    static ResourcePath of(HttpRequest request) {
        Matcher path = PATH.matcher(HttpRequest.decode(request.path()));
        if (!path.matches()) throw ServiceError.bad("InvalidUri", "The URL names no resource of " + Account.NAME + ".");
        StoredKey key = path.group(2) == null
                ? null
                : new StoredKey(path.group(2).replace("''", "'"), path.group(3).replace("''", "'"));
        if (key != null) StorageLimits.checkKey(key);
        return new ResourcePath(path.group(1), key, path.group(4));
    }
}
