package dev.tablewalk.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an error reply says, in any of its four shapes. The code is empty if it names none. */
public record ErrorBody(String code, String message) {
    public static ErrorBody parse(byte[] body) {
        String text = new String(body, UTF_8).replace("\ufeff", "").strip();
        if (text.startsWith("{")) {
            try (JsonParser in = JsonSyntax.FACTORY.createParser(text)) {
                in.nextToken();
                Map<String, String> found = JsonSyntax.findStrings(in, "code", "value", "message");
                return new ErrorBody(
                        found.getOrDefault("code", ""),
                        firstLine(found.getOrDefault("value", found.getOrDefault("message", text))));
            } catch (IOException e) {
                return new ErrorBody("", text);
            }
        }
        // No XML parser here: the body may be a proxy's HTML, and two elements are all that we need.
        String code = element(text, "code");
        return new ErrorBody(code, code.isEmpty() ? text : firstLine(element(text, "message")));
    }

    private static String element(String xml, String name) {
        Matcher match = Pattern.compile("<(?:m:)?" + name + "(?: [^<>]{0,80})?>([^<]*)", Pattern.CASE_INSENSITIVE)
                .matcher(xml);
        return match.find() ? match.group(1).strip() : "";
    }

    /** The lines after it repeat the request id and the time. */
    private static String firstLine(String message) {
        int end = message.indexOf("\nRequestI");
        return (end < 0 ? message : message.substring(0, end)).strip();
    }

    /** The index of a batch's failed write, which starts the message when it is given at all; else -1. */
    public int writeIndex() {
        Matcher prefix = Pattern.compile("(\\d{1,2}):").matcher(message);
        return prefix.lookingAt() ? Integer.parseInt(prefix.group(1)) : -1;
    }
}
