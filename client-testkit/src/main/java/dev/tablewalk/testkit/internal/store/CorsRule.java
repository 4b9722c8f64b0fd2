package dev.tablewalk.testkit.internal.store;

import dev.tablewalk.testkit.internal.http.XmlElement;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** One of an account's CORS rules. The lists are parted by commas, as in the XML. */
public record CorsRule(
        String methods, String origins, String allowedHeaders, String exposedHeaders, int maxAgeSeconds) {
    private static final Set<String> METHODS =
            Set.of("DELETE", "GET", "HEAD", "MERGE", "POST", "OPTIONS", "PATCH", "PUT");

    static CorsRule read(XmlElement xml) {
        String age = xml.text("MaxAgeInSeconds").strip();
        XmlElement.require(age.matches("\\d{1,10}") && Long.parseLong(age) <= Integer.MAX_VALUE);
        CorsRule rule = new CorsRule(
                xml.text("AllowedMethods"),
                xml.text("AllowedOrigins"),
                xml.text("AllowedHeaders"),
                xml.text("ExposedHeaders"),
                Integer.parseInt(age));
        XmlElement.require(items(rule.origins).findAny().isPresent()
                && items(rule.methods).findAny().isPresent()
                && items(rule.methods).allMatch(method -> METHODS.contains(method.toUpperCase(Locale.ROOT))));
        return rule;
    }

    String write() {
        return XmlElement.around(
                "CorsRule",
                XmlElement.of("AllowedMethods", methods)
                        + XmlElement.of("AllowedOrigins", origins)
                        + XmlElement.of("AllowedHeaders", allowedHeaders)
                        + XmlElement.of("ExposedHeaders", exposedHeaders)
                        + XmlElement.of("MaxAgeInSeconds", maxAgeSeconds));
    }

    public boolean allows(String origin, String method, String headers) {
        return lists(origins, origin)
                && lists(methods, method)
                && items(headers).allMatch(header -> lists(allowedHeaders, header));
    }

    public boolean exposes(String header) {
        return lists(exposedHeaders, header);
    }

    /** An item that ends in a star stands for all that start with the rest of it. */
    private static boolean lists(String list, String name) {
        return items(list)
                .anyMatch(item -> item.endsWith("*")
                        ? name.regionMatches(true, 0, item, 0, item.length() - 1)
                        : item.equalsIgnoreCase(name));
    }

    private static Stream<String> items(String list) {
        return Stream.of(list.split(",")).map(String::strip).filter(item -> !item.isEmpty());
    }
}
