package dev.tablewalk.internal.auth;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A parsed connection string. No message quotes a value, since any part of a mangled one may be the secret. */
public record ConnectionString(
        Endpoint endpoint,
        @Nullable Endpoint secondary,
        @Nullable Credential credential,
        @Nullable Dialect dialect) {
    private static final String EMULATOR_ACCOUNT = "devstoreaccount1";
    /** Fixed and published by Microsoft; it protects nothing. */
    private static final String EMULATOR_KEY =
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

    private static final int MAX_LENGTH = 16 * 1024;
    private static final String QUOTES = "\"'`\u2018\u2019\u201c\u201d";
    private static final List<String> NAMES = List.of(
            "DefaultEndpointsProtocol",
            "AccountName",
            "AccountKey",
            "EndpointSuffix",
            "TableEndpoint",
            "TableSecondaryEndpoint",
            "SharedAccessSignature",
            "UseDevelopmentStorage",
            "DevelopmentStorageProxyUri",
            "BlobEndpoint",
            "BlobSecondaryEndpoint",
            "QueueEndpoint",
            "QueueSecondaryEndpoint",
            "FileEndpoint",
            "FileSecondaryEndpoint",
            "Dialect");

    public static ConnectionString parse(String text) {
        if (text.length() > MAX_LENGTH) throw bad("is too long to be one");
        String trimmed = trim(text);
        if (trimmed.matches("(?is)https?://.*")) {
            AccountUrl url = AccountUrl.parse(trimmed);
            return new ConnectionString(url.endpoint(), null, url.signature(), null);
        }
        Map<String, String> settings;
        try {
            settings = settings(trimmed);
        } catch (IllegalArgumentException e) {
            throw PastedText.explain(trimmed).map(ConnectionString::bad).orElse(e);
        }
        if (settings.isEmpty()) throw bad("is empty");
        String development = settings.getOrDefault("UseDevelopmentStorage", "false");
        if (development.equalsIgnoreCase("true")) return emulator(settings);
        if (!development.equalsIgnoreCase("false")) {
            throw bad("has a UseDevelopmentStorage that is neither true nor false");
        }
        String secondary = settings.get("TableSecondaryEndpoint");
        AccountUrl url = AccountUrl.parse(endpoint(settings));
        Credential credential = credential(settings);
        if (credential != null && url.signature() != null) {
            throw bad("has a signature in its TableEndpoint and another credential; keep one");
        }
        return new ConnectionString(
                url.endpoint(),
                secondary == null ? null : Endpoint.parse(secondary),
                credential != null ? credential : url.signature(),
                dialect(settings.get("Dialect")));
    }

    /** Our own setting, for a Cosmos DB whose address does not show what it is. */
    private static @Nullable Dialect dialect(@Nullable String name) {
        if (name == null) return null;
        return Stream.of(Dialect.values())
                .filter(dialect -> dialect.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> bad("has a Dialect that is neither Cosmos nor Storage"));
    }

    private static Map<String, String> settings(String text) {
        Map<String, String> settings = new HashMap<>();
        int number = 0;
        // A signature that went through XML has &amp; between its parts.
        for (String part : text.replace("&amp;", "&").split(";", -1)) {
            number++;
            if (trim(part).isEmpty()) continue;
            String[] pair = part.split("=", 2);
            String typed = trim(pair[0]);
            String name =
                    NAMES.stream().filter(typed::equalsIgnoreCase).findFirst().orElse(null);
            if (name == null || pair.length == 1) {
                // A misspelt TableEndpoint must not send requests to the public cloud, so nothing unknown is ignored.
                boolean word = pair.length == 2 && typed.matches("[A-Za-z_ ]{1,40}") && !pair[1].matches("=*\\s*");
                throw bad(
                        word
                                ? "has the unknown setting " + Text.quote(typed)
                                : "has a part, number " + number + ", that is not a known Name=Value");
            }
            String value = trim(pair[1]);
            if (value.isEmpty()) throw bad("has no value for " + name);
            String earlier = settings.put(name, value);
            if (earlier != null && !earlier.equals(value)) throw bad("has two different values for " + name);
        }
        return settings;
    }

    private static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start))) start++;
        while (start < end && isPadding(text.charAt(end - 1))) end--;
        return text.substring(start, end);
    }

    private static boolean isPadding(char c) {
        return Character.isWhitespace(c)
                || Character.isSpaceChar(c)
                || c == 0xFEFF
                || c == 0x200B
                || QUOTES.indexOf(c) >= 0;
    }

    private static ConnectionString emulator(Map<String, String> settings) {
        for (String name : List.of("AccountName", "AccountKey", "TableEndpoint", "SharedAccessSignature")) {
            if (settings.containsKey(name)) throw bad("has both UseDevelopmentStorage and " + name + "; keep one");
        }
        HttpUrl host = Endpoint.parse(settings.getOrDefault("DevelopmentStorageProxyUri", "http://127.0.0.1"))
                .url();
        Endpoint endpoint = new Endpoint(host.newBuilder()
                .port(10002)
                .encodedPath("/" + EMULATOR_ACCOUNT + "/")
                .build());
        return new ConnectionString(
                endpoint, null, Credential.sharedKey(EMULATOR_ACCOUNT, EMULATOR_KEY), dialect(settings.get("Dialect")));
    }

    private static String endpoint(Map<String, String> settings) {
        String given = settings.get("TableEndpoint");
        if (given != null) return given;
        String account = settings.get("AccountName");
        if (account == null) throw bad("needs AccountName or TableEndpoint");
        String protocol = settings.getOrDefault("DefaultEndpointsProtocol", "https");
        String suffix = settings.getOrDefault("EndpointSuffix", "core.windows.net");
        if (!protocol.matches("(?i)https?")) throw bad("has a DefaultEndpointsProtocol that is neither https nor http");
        // Either could otherwise steer the URL to another host.
        if (!account.matches("[A-Za-z0-9-]{1,63}")) {
            throw bad("has an AccountName that is not just letters, digits and hyphens");
        }
        if (!suffix.matches("[A-Za-z0-9.-]+")) throw bad("has an EndpointSuffix that is not a domain name");
        for (String other : List.of("BlobEndpoint", "QueueEndpoint", "FileEndpoint")) {
            if (isElsewhere(settings.get(other), account, suffix)) {
                throw bad("has a " + other
                        + " on an emulator or in another cloud, but no TableEndpoint; add one, or tables would be sought at "
                        + suffix);
            }
        }
        return protocol + "://" + account + ".table." + suffix;
    }

    /** A custom domain for blobs says nothing about where the account is, so it is no reason to refuse. */
    private static boolean isElsewhere(@Nullable String otherEndpoint, String account, String suffix) {
        HttpUrl url = otherEndpoint == null ? null : HttpUrl.parse(otherEndpoint);
        if (url == null) return false;
        String host = url.host();
        boolean local = !host.contains(".")
                || host.matches("[\\d.]+|.*\\.localhost")
                || account.equals(EMULATOR_ACCOUNT)
                || url.pathSegments().get(0).equals(account);
        return local
                || (host.matches("[^.]+\\.(blob|queue|file)\\.core\\..+")
                        && !host.endsWith(suffix.toLowerCase(Locale.ROOT)));
    }

    private static @Nullable Credential credential(Map<String, String> settings) {
        String account = settings.get("AccountName");
        String key = settings.get("AccountKey");
        String sas = settings.get("SharedAccessSignature");
        if (key != null && sas != null) throw bad("has both AccountKey and SharedAccessSignature; keep one");
        if (key == null) return sas == null ? null : Credential.sas(sas);
        if (account == null) throw bad("has an AccountKey but no AccountName");
        return Credential.sharedKey(account, key);
    }

    private static IllegalArgumentException bad(String problem) {
        return new IllegalArgumentException("The connection string " + problem);
    }
}
