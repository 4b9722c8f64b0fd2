package dev.tablewalk.testkit.internal.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.security.GeneralSecurityException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks Shared Key, Shared Key Lite, table SAS and account SAS. */
public final class SignatureChecker {
    private static final Duration MAX_SKEW = Duration.ofMinutes(15);
    public static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private SignatureChecker() {}

    public static Grant check(HttpRequest request, Instant now) {
        try {
            return request.parameter("sig") != null ? sas(request, now) : sharedKey(request, now);
        } catch (DateTimeException e) {
            throw failed("A date is missing or malformed.");
        }
    }

    private static Grant sharedKey(HttpRequest request, Instant now) {
        String date = requireNonNullElse(request.header("x-ms-date"), request.headerOrEmpty("Date"));
        if (Duration.between(HTTP_DATE.parse(date, Instant::from), now).abs().compareTo(MAX_SKEW) > 0) {
            throw failed("Check the Authorization header.");
        }
        String comp = request.parameter("comp");
        String lite = date + "\n/" + Account.NAME + request.path() + (comp == null ? "" : "?comp=" + comp);
        String full = String.join(
                "\n",
                request.method(),
                request.headerOrEmpty("Content-MD5"),
                request.headerOrEmpty("Content-Type"),
                lite);
        String given = request.headerOrEmpty("Authorization");
        String expected = given.startsWith("SharedKeyLite ")
                ? "SharedKeyLite " + Account.NAME + ":" + sign(lite)
                : "SharedKey " + Account.NAME + ":" + sign(full);
        if (!given.equals(expected)) throw failed("Check the Authorization header.");
        return Grant.EVERYTHING;
    }

    private static Grant sas(HttpRequest request, Instant now) {
        String table = request.parameter("tn");
        String signed;
        if (table != null) {
            signed = fields(request, "sp", "st", "se") + "\n/table/" + Account.NAME + "/"
                    + table.toLowerCase(Locale.ROOT) + "\n"
                    + fields(request, "si", "sip", "spr", "sv", "spk", "srk", "epk", "erk");
        } else {
            signed = Account.NAME + "\n" + fields(request, "sp", "ss", "srt", "st", "se", "sip", "spr", "sv") + "\n";
            if (fields(request, "sv").compareTo("2020-12-06") >= 0) signed += fields(request, "ses") + "\n";
        }
        if (!sign(signed).equals(request.parameter("sig"))) throw failed("The signature does not match.");
        if (request.parameter("si") != null) throw failed("The embedded service has no stored access policies.");
        String start = request.parameter("st");
        if ((start != null && now.isBefore(time(start))) || now.isAfter(time(fields(request, "se")))) {
            throw failed("The signature is not valid at this time.");
        }
        if (fields(request, "spr").equals("https")) throw Grant.denied("AuthorizationProtocolMismatch");
        if (table != null) return new Grant(table, "o", fields(request, "sp"), keyRange(request));
        if (!fields(request, "ss").contains("t")) throw Grant.denied("AuthorizationServiceMismatch");
        return new Grant(null, fields(request, "srt"), fields(request, "sp"), Grant.ALL_KEYS);
    }

    private static KeyInterval keyRange(HttpRequest request) {
        StoredKey low = new StoredKey(fields(request, "spk"), fields(request, "srk"));
        String partition = request.parameter("epk");
        String row = request.parameter("erk");
        if (partition == null) return new KeyInterval(low, null);
        return new KeyInterval(
                low, row == null ? new StoredKey(partition + '\0', "") : new StoredKey(partition, row + '\0'));
    }

    private static Instant time(String text) {
        return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
                .toInstant();
    }

    private static String fields(HttpRequest request, String... names) {
        return Stream.of(names)
                .map(name -> requireNonNullElse(request.parameter(name), ""))
                .collect(Collectors.joining("\n"));
    }

    private static String sign(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(Account.KEY), "HmacSHA256"));
            return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static ServiceError failed(String detail) {
        return new ServiceError(403, "AuthenticationFailed", "Server failed to authenticate the request. " + detail);
    }
}
