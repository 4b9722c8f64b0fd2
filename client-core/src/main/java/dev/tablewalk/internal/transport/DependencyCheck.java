package dev.tablewalk.internal.transport;

import com.fasterxml.jackson.core.StreamReadConstraints;
import java.util.regex.Pattern;

/** Names the cause when an application brings older versions of our libraries, which would otherwise fail deep inside them. */
public final class DependencyCheck {
    private DependencyCheck() {}

    /** Touches the newest thing that we need of Jackson, so that it cannot first fail after a write. */
    public static void check() {
        StreamReadConstraints.defaults();
    }

    /** Rethrows an error that is about other classes. */
    public static IllegalStateException explain(LinkageError error) {
        Pattern ours = Pattern.compile("\\b(okio|okhttp3|kotlin|jackson|codec)\\b");
        if (!ours.matcher(String.valueOf(error.getMessage())).find()) throw error;
        return new IllegalStateException(
                "A library is missing or too old (" + error
                        + "). Tablewalk needs jackson-core 2.15, commons-codec 1.11, kotlin-stdlib 1.8, and okhttp-jvm 5 with its own Okio, which an OkHttp 4 may displace",
                error);
    }
}
