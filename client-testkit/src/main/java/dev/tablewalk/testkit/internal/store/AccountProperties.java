package dev.tablewalk.testkit.internal.store;

import dev.tablewalk.testkit.internal.http.XmlElement;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The service properties. The first three are kept as the XML that a reply has, since nothing acts on them. */
public record AccountProperties(String logging, String hourMetrics, String minuteMetrics, List<CorsRule> cors) {
    private static final int MOST_RULES = 5;
    private static final String VERSION = XmlElement.of("Version", "1.0");

    /** Those of a new account. */
    static final AccountProperties DEFAULTS = new AccountProperties(
            logging(false, false, false, retention(null)),
            metrics(true, retention(7)),
            metrics(null, retention(null)),
            List.of());

    /** A section that the document leaves out stays as it is. */
    AccountProperties with(byte[] document) {
        XmlElement root = XmlElement.parse(document, "StorageServiceProperties");
        List<CorsRule> rules = root.child("Cors")
                .map(section ->
                        section.all("CorsRule").stream().map(CorsRule::read).toList())
                .orElse(cors);
        XmlElement.require(rules.size() <= MOST_RULES);
        return new AccountProperties(
                root.child("Logging")
                        .map(section -> logging(
                                flag(section, "Read"),
                                flag(section, "Write"),
                                flag(section, "Delete"),
                                readRetention(section)))
                        .orElse(logging),
                root.child("HourMetrics").map(AccountProperties::readMetrics).orElse(hourMetrics),
                root.child("MinuteMetrics").map(AccountProperties::readMetrics).orElse(minuteMetrics),
                rules);
    }

    public String write() {
        return XmlElement.around(
                "StorageServiceProperties",
                XmlElement.around("Logging", logging)
                        + XmlElement.around("HourMetrics", hourMetrics)
                        + XmlElement.around("MinuteMetrics", minuteMetrics)
                        + XmlElement.around(
                                "Cors", cors.stream().map(CorsRule::write).collect(Collectors.joining())));
    }

    private static String readMetrics(XmlElement section) {
        return metrics(flag(section, "Enabled") ? flag(section, "IncludeAPIs") : null, readRetention(section));
    }

    private static String readRetention(XmlElement section) {
        XmlElement policy = section.child("RetentionPolicy").orElse(null);
        if (policy == null || !flag(policy, "Enabled")) return retention(null);
        String days = policy.text("Days").strip();
        XmlElement.require(days.matches("[1-9]\\d{0,2}") && Integer.parseInt(days) <= 365);
        return retention(Integer.valueOf(days));
    }

    private static boolean flag(XmlElement parent, String name) {
        String text = parent.text(name).strip();
        XmlElement.require(text.matches("(?i)true|false"));
        return Boolean.parseBoolean(text);
    }

    private static String logging(boolean read, boolean write, boolean delete, String retention) {
        return VERSION
                + XmlElement.of("Read", read)
                + XmlElement.of("Write", write)
                + XmlElement.of("Delete", delete)
                + retention;
    }

    /** {@code includeApis} is null where the metrics are off. */
    private static String metrics(@Nullable Boolean includeApis, String retention) {
        return VERSION
                + XmlElement.of("Enabled", includeApis != null)
                + XmlElement.of("IncludeAPIs", includeApis)
                + retention;
    }

    private static String retention(@Nullable Integer days) {
        return XmlElement.around(
                "RetentionPolicy", XmlElement.of("Enabled", days != null) + XmlElement.of("Days", days));
    }
}
