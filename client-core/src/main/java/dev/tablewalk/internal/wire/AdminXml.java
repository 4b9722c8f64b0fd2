package dev.tablewalk.internal.wire;

import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.admin.ReplicationStats;
import dev.tablewalk.admin.ServiceProperties;
import dev.tablewalk.admin.ServiceProperties.CorsRule;
import dev.tablewalk.admin.ServiceProperties.Logging;
import dev.tablewalk.admin.ServiceProperties.Metrics;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Access policies, service properties and replication stats, to and from XML. Limits are checked only on writing. */
public final class AdminXml {
    private static final int MAX_ENTRIES = 5;

    private AdminXml() {}

    private static <T> T read(byte[] body, String root, Function<Xml, T> reader) throws MalformedException {
        try {
            return reader.apply(Xml.parse(body, root));
        } catch (IllegalArgumentException | DateTimeException | NoSuchElementException e) {
            throw new MalformedException("a value in " + root + " is missing or malformed");
        }
    }

    public static List<AccessPolicy> readPolicies(byte[] body) throws MalformedException {
        return read(
                body,
                "SignedIdentifiers",
                root -> root.all("SignedIdentifier")
                        .map(entry -> {
                            Xml terms = entry.child("AccessPolicy").orElse(Xml.of(""));
                            return new AccessPolicy(
                                    entry.text("Id").orElseThrow(),
                                    terms.text("Permission").orElse(null),
                                    terms.text("Start").map(Times::parse).orElse(null),
                                    terms.text("Expiry").map(Times::parse).orElse(null));
                        })
                        .toList());
    }

    public static byte[] write(List<AccessPolicy> policies) {
        require(policies.size() <= MAX_ENTRIES, "A table has at most 5 access policies, not " + policies.size());
        Xml root = Xml.of("SignedIdentifiers");
        Set<String> ids = new HashSet<>();
        for (AccessPolicy policy : policies) {
            String id = policy.id();
            String letters = policy.permissions();
            require(
                    !id.isBlank() && id.length() <= 64 && ids.add(id),
                    "The policy id " + Text.quote(id) + " is blank, over 64 characters or repeated");
            require(
                    letters == null || letters.matches("[raud]+"),
                    "The permissions of policy " + Text.quote(id) + " must be some of the letters raud");
            Xml terms = Xml.of("AccessPolicy")
                    .add("Start", time(policy.start()))
                    .add("Expiry", time(policy.expiry()))
                    .add("Permission", letters == null ? null : "raud".replaceAll("[^" + letters + "]", ""));
            Xml entry = Xml.of("SignedIdentifier").add("Id", id);
            root.add(terms.children().isEmpty() ? entry : entry.add(terms));
        }
        return root.toBytes();
    }

    private static @Nullable String time(@Nullable Instant time) {
        return time == null ? null : Times.iso(time);
    }

    public static ReplicationStats readStats(byte[] body) throws MalformedException {
        return read(body, "StorageServiceStats", root -> {
            Xml geo = root.child("GeoReplication").orElseThrow();
            return new ReplicationStats(
                    geo.text("Status").orElseThrow(),
                    geo.text("LastSyncTime")
                            .map(text -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from))
                            .orElse(null));
        });
    }

    public static ServiceProperties readProperties(byte[] body) throws MalformedException {
        return read(
                body,
                "StorageServiceProperties",
                root -> new ServiceProperties(
                        root.child("Logging")
                                .map(log -> new Logging(
                                        flag(log, "Read"), flag(log, "Write"), flag(log, "Delete"), days(log)))
                                .orElse(null),
                        root.child("HourMetrics").map(AdminXml::metrics).orElse(null),
                        root.child("MinuteMetrics").map(AdminXml::metrics).orElse(null),
                        root.all("Cors")
                                .flatMap(cors -> cors.all("CorsRule"))
                                .map(rule -> new CorsRule(
                                        list(rule, "AllowedOrigins"),
                                        list(rule, "AllowedMethods"),
                                        list(rule, "AllowedHeaders"),
                                        list(rule, "ExposedHeaders"),
                                        Integer.parseInt(
                                                rule.text("MaxAgeInSeconds").orElse("0"))))
                                .toList()));
    }

    private static Metrics metrics(Xml metrics) {
        return new Metrics(flag(metrics, "Enabled"), flag(metrics, "IncludeAPIs"), days(metrics));
    }

    private static boolean flag(Xml parent, String name) {
        return parent.text(name).map(String::strip).map(Boolean::parseBoolean).orElse(false);
    }

    private static int days(Xml parent) {
        return parent.child("RetentionPolicy")
                .filter(policy -> flag(policy, "Enabled"))
                .flatMap(policy -> policy.text("Days"))
                .map(Integer::parseInt)
                .orElse(0);
    }

    private static List<String> list(Xml rule, String name) {
        return rule.text(name).stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .map(String::strip)
                .toList();
    }

    public static byte[] write(ServiceProperties properties) {
        Xml root = Xml.of("StorageServiceProperties");
        Logging log = properties.logging();
        if (log != null) {
            root.add(Xml.of("Logging")
                    .add("Version", "1.0")
                    .add("Delete", log.delete())
                    .add("Read", log.read())
                    .add("Write", log.write())
                    .add(retention(log.retentionDays())));
        }
        addMetrics(root, "HourMetrics", properties.hourMetrics());
        addMetrics(root, "MinuteMetrics", properties.minuteMetrics());
        List<CorsRule> rules = properties.cors();
        if (rules != null) {
            require(rules.size() <= MAX_ENTRIES, "An account has at most 5 CORS rules, not " + rules.size());
            Xml cors = Xml.of("Cors");
            for (CorsRule rule : rules) {
                cors.add(Xml.of("CorsRule")
                        .add("AllowedOrigins", join(rule.allowedOrigins()))
                        .add("AllowedMethods", join(rule.allowedMethods()))
                        .add("AllowedHeaders", join(rule.allowedHeaders()))
                        .add("ExposedHeaders", join(rule.exposedHeaders()))
                        .add("MaxAgeInSeconds", rule.maxAgeSeconds()));
            }
            root.add(cors);
        }
        return root.toBytes();
    }

    private static void addMetrics(Xml root, String name, @Nullable Metrics metrics) {
        if (metrics == null) return;
        root.add(Xml.of(name)
                .add("Version", "1.0")
                .add("Enabled", metrics.enabled())
                .add("IncludeAPIs", metrics.enabled() ? metrics.includeApis() : null)
                .add(retention(metrics.retentionDays())));
    }

    private static Xml retention(int days) {
        require(days >= 0 && days <= 365, "retentionDays must be from 1 to 365, or 0 for ever, not " + days);
        return Xml.of("RetentionPolicy").add("Enabled", days > 0).add("Days", days > 0 ? days : null);
    }

    private static String join(List<String> items) {
        items.forEach(item -> require(
                !item.contains(","),
                Text.quote(item) + " holds a comma, so it would count as two entries of a CORS rule"));
        return String.join(",", items);
    }

    private static void require(boolean sound, String problem) {
        if (!sound) throw new IllegalArgumentException(problem);
    }
}
