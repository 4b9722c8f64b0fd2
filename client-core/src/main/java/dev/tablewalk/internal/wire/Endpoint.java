package dev.tablewalk.internal.wire;

import dev.tablewalk.http.Dialect;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Where an account's tables are. The URL ends in a slash and has no query. */
public record Endpoint(HttpUrl url) {
    /** The text is never echoed, since a URL may carry a signature. */
    public static Endpoint parse(String text) {
        HttpUrl url = HttpUrl.parse(text.strip());
        if (url == null) {
            throw new IllegalArgumentException(
                    "The table endpoint is not an http or https URL; does it lack https:// at its start?");
        }
        if (url.query() != null
                || text.strip().matches("(?s).*[\\s=;].*")
                || url.fragment() != null
                || !url.username().isEmpty()
                || !url.password().isEmpty()) {
            throw new IllegalArgumentException(
                    "The table endpoint must be a plain URL; give a signature as the credential");
        }
        return new Endpoint(
                url.encodedPath().endsWith("/")
                        ? url
                        : url.newBuilder().addPathSegment("").build());
    }

    public Dialect dialect() {
        String host = url.host();
        boolean cosmos = host.contains(".table.cosmos.")
                || host.contains(".table.cosmosdb.")
                || (host.equals("localhost") && url.port() == 8902);
        return cosmos ? Dialect.COSMOS : Dialect.STORAGE;
    }

    /** The account's name as the URL shows it: the first path segment, or else the host's first label. */
    public String account() {
        String segment = url.pathSegments().get(0);
        return segment.isEmpty() ? url.host().split("\\.", 2)[0] : segment;
    }

    /** The read-only twin by Azure's naming rule, or null if this URL does not follow it. */
    public @Nullable Endpoint secondary() {
        if (account().endsWith("-secondary")) return this;
        if (!url.pathSegments().get(0).isEmpty()) {
            return new Endpoint(
                    url.newBuilder().setPathSegment(0, account() + "-secondary").build());
        }
        return url.host().contains(".table.")
                ? new Endpoint(url.newBuilder()
                        .host(url.host().replaceFirst("\\.", "-secondary."))
                        .build())
                : null;
    }

    public boolean serves(HttpUrl other) {
        return url.scheme().equals(other.scheme()) && url.host().equals(other.host()) && url.port() == other.port();
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
