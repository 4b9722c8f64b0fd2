package dev.tablewalk.testkit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a path names: a table (or "Tables" or "$batch"), and perhaps one entity or one entry of the table list. */
record Resource(String name, @Nullable Key key, @Nullable String listed) {
    private static final String QUOTED = "'((?:[^']++|'')*+)'";
    private static final Pattern PATH = Pattern.compile("/" + Account.NAME + "/([^/(]*)(?:\\((?:PartitionKey=" + QUOTED
            + ", ?RowKey=" + QUOTED + "|" + QUOTED + ")?\\))?");

    static Resource of(Ask ask) {
        Matcher path = PATH.matcher(Ask.decode(ask.path));
        if (!path.matches()) throw Refusal.bad("InvalidUri", "The URL names no resource of " + Account.NAME + ".");
        Key key = path.group(2) == null
                ? null
                : new Key(path.group(2).replace("''", "'"), path.group(3).replace("''", "'"));
        if (key != null) Rules.checkKey(key);
        return new Resource(path.group(1), key, path.group(4));
    }
}
