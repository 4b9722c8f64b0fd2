package dev.tablewalk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
final class Signatures {
    private static final Duration MAX_SKEW = Duration.ofMinutes(15);
    static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);

    private Signatures() {}

    static Grant check(Ask ask, Instant now) {
        try {
            return ask.parameter("sig") != null ? sas(ask, now) : sharedKey(ask, now);
        } catch (DateTimeException e) {
            throw failed("A date is missing or malformed.");
        }
    }

    private static Grant sharedKey(Ask ask, Instant now) {
        String date = requireNonNullElse(ask.header("x-ms-date"), ask.headerOrEmpty("Date"));
        if (Duration.between(HTTP_DATE.parse(date, Instant::from), now).abs().compareTo(MAX_SKEW) > 0) {
            throw failed("Check the Authorization header.");
        }
        String comp = ask.parameter("comp");
        String lite = date + "\n/" + Account.NAME + ask.path + (comp == null ? "" : "?comp=" + comp);
        String full = String.join(
                "\n", ask.method, ask.headerOrEmpty("Content-MD5"), ask.headerOrEmpty("Content-Type"), lite);
        String given = ask.headerOrEmpty("Authorization");
        String expected = given.startsWith("SharedKeyLite ")
                ? "SharedKeyLite " + Account.NAME + ":" + sign(lite)
                : "SharedKey " + Account.NAME + ":" + sign(full);
        if (!given.equals(expected)) throw failed("Check the Authorization header.");
        return Grant.EVERYTHING;
    }

    private static Grant sas(Ask ask, Instant now) {
        String table = ask.parameter("tn");
        String signed;
        if (table != null) {
            signed = fields(ask, "sp", "st", "se") + "\n/table/" + Account.NAME + "/" + table.toLowerCase(Locale.ROOT)
                    + "\n" + fields(ask, "si", "sip", "spr", "sv", "spk", "srk", "epk", "erk");
        } else {
            signed = Account.NAME + "\n" + fields(ask, "sp", "ss", "srt", "st", "se", "sip", "spr", "sv") + "\n";
            if (fields(ask, "sv").compareTo("2020-12-06") >= 0) signed += fields(ask, "ses") + "\n";
        }
        if (!sign(signed).equals(ask.parameter("sig"))) throw failed("The signature does not match.");
        if (ask.parameter("si") != null) throw failed("The embedded service has no stored access policies.");
        String start = ask.parameter("st");
        if ((start != null && now.isBefore(time(start))) || now.isAfter(time(fields(ask, "se")))) {
            throw failed("The signature is not valid at this time.");
        }
        if (fields(ask, "spr").equals("https")) throw Grant.denied("AuthorizationProtocolMismatch");
        if (table != null) return new Grant(table, "o", fields(ask, "sp"), keyRange(ask));
        if (!fields(ask, "ss").contains("t")) throw Grant.denied("AuthorizationServiceMismatch");
        return new Grant(null, fields(ask, "srt"), fields(ask, "sp"), Grant.ALL_KEYS);
    }

    private static Seek keyRange(Ask ask) {
        Key low = new Key(fields(ask, "spk"), fields(ask, "srk"));
        String partition = ask.parameter("epk");
        String row = ask.parameter("erk");
        if (partition == null) return new Seek(low, null);
        return new Seek(low, row == null ? new Key(partition + '\0', "") : new Key(partition, row + '\0'));
    }

    private static Instant time(String text) {
        return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
                .toInstant();
    }

    private static String fields(Ask ask, String... names) {
        return Stream.of(names)
                .map(name -> requireNonNullElse(ask.parameter(name), ""))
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

    private static Refusal failed(String detail) {
        return new Refusal(403, "AuthenticationFailed", "Server failed to authenticate the request. " + detail);
    }
}
