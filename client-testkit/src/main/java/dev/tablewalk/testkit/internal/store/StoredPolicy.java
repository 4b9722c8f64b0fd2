package dev.tablewalk.testkit.internal.store;

import dev.tablewalk.testkit.internal.http.TimeText;
import dev.tablewalk.testkit.internal.http.XmlElement;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A stored access policy. What it leaves out, a signature that names it may give. */
public record StoredPolicy(
        String id,
        @Nullable Instant start,
        @Nullable Instant expiry,
        @Nullable String permissions) {
    private static final int MOST_POLICIES = 5;

    /** An empty body stands for no policies. */
    public static List<StoredPolicy> read(byte[] body) {
        if (body.length == 0) return List.of();
        List<StoredPolicy> policies = XmlElement.parse(body, "SignedIdentifiers").all("SignedIdentifier").stream()
                .map(StoredPolicy::read)
                .toList();
        XmlElement.require(policies.size() <= MOST_POLICIES
                && policies.stream().map(StoredPolicy::id).distinct().count() == policies.size());
        return policies;
    }

    private static StoredPolicy read(XmlElement entry) {
        String id = entry.text("Id");
        Optional<XmlElement> terms = entry.child("AccessPolicy");
        Function<String, Optional<String>> term =
                name -> terms.map(policy -> policy.text(name).strip()).filter(text -> !text.isEmpty());
        XmlElement.require(!id.isEmpty()
                && id.length() <= 64
                && term.apply("Permission").orElse("").matches("[raud]*"));
        return new StoredPolicy(
                id,
                term.apply("Start").map(StoredPolicy::time).orElse(null),
                term.apply("Expiry").map(StoredPolicy::time).orElse(null),
                term.apply("Permission").orElse(null));
    }

    private static Instant time(String text) {
        try {
            Instant time = TimeText.parse(text);
            XmlElement.require(time.getNano() % 100 == 0);
            return time;
        } catch (DateTimeException e) {
            throw XmlElement.invalid();
        }
    }

    public static String write(List<StoredPolicy> policies) {
        return XmlElement.around(
                "SignedIdentifiers", policies.stream().map(StoredPolicy::write).collect(Collectors.joining()));
    }

    private String write() {
        String terms = XmlElement.of("Start", start == null ? null : TimeText.withSevenDigits(start))
                + XmlElement.of("Expiry", expiry == null ? null : TimeText.withSevenDigits(expiry))
                + XmlElement.of("Permission", permissions);
        return XmlElement.around(
                "SignedIdentifier",
                XmlElement.of("Id", id) + (terms.isEmpty() ? "" : XmlElement.around("AccessPolicy", terms)));
    }
}
