package dev.tablewalk.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Azurite over TLS in its OAuth mode, which checks a token's claims but not its signature. */
public record SecureAzurite(int port) {
    private static @Nullable SecureAzurite started;

    public static synchronized SecureAzurite get() {
        if (started == null) {
            started = new SecureAzurite(
                    Azurite.start("--oauth", "basic", "--cert", Tls.keyStore().toString(), "--pwd", Tls.PASSWORD));
        }
        return started;
    }

    public String endpoint() {
        return "https://127.0.0.1:" + port + "/devstoreaccount1";
    }

    /** Makes another JVM trust it. */
    public List<String> trustOptions() {
        return List.of(
                "-Djavax.net.ssl.trustStore=" + Tls.keyStore(), "-Djavax.net.ssl.trustStorePassword=" + Tls.PASSWORD);
    }

    /** A made-up token, valid for an hour. */
    public static String token(String audience) {
        long now = Instant.now().getEpochSecond();
        String claims = String.format(
                Locale.ROOT,
                "{\"aud\":\"%s\",\"iss\":\"https://sts.windows.net/test/\",\"iat\":%d,\"nbf\":%d,\"exp\":%d}",
                audience,
                now - 60,
                now - 60,
                now + 3600);
        return Stream.of("{\"typ\":\"JWT\",\"alg\":\"RS256\"}", claims, "unsigned")
                .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
                .collect(Collectors.joining("."));
    }
}
