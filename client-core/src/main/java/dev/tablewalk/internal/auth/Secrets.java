package dev.tablewalk.internal.auth;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.Credential;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Takes secrets out of text that came from elsewhere: proxies like to echo the request. */
public final class Secrets {
    private static final Pattern MARKED =
            Pattern.compile("(?i)(sig(?:=|%3D)|Bearer |SharedKey(?:Lite)? [\\w-]+:)[\\w%+/=.~-]{8,}");
    /** The Base64 of an HMAC-SHA256, which Storage quotes when it rejects one. */
    private static final Pattern SIGNATURE = Pattern.compile("[A-Za-z0-9+/]{43}=");

    private Secrets() {}

    public static String scrub(String text, SigningTicket ticket) {
        String clean = ticket.token().isEmpty() ? text : text.replace(ticket.token(), "***");
        if (ticket.credential() instanceof Credential.Sas sas) {
            for (String secret : List.of(raw(sas, "sig"), parameter(sas, "sig"))) clean = clean.replace(secret, "***");
        }
        return SIGNATURE.matcher(MARKED.matcher(clean).replaceAll("$1***")).replaceAll("***");
    }

    public static boolean isClean(Throwable thrown, SigningTicket ticket) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return scrub(trace.toString(), ticket).contentEquals(trace.getBuffer());
    }

    /** A decoded parameter of the signature, or empty. */
    public static String parameter(Credential.Sas sas, String name) {
        return requireNonNullElse(
                HttpUrl.get("http://localhost/?" + sas.queryString()).queryParameter(name), "");
    }

    private static String raw(Credential.Sas sas, String name) {
        String query = "&" + sas.queryString() + "&";
        int start = query.indexOf("&" + name + "=") + name.length() + 2;
        return query.substring(start, query.indexOf('&', start));
    }
}
