package dev.tablewalk.admin;

import dev.tablewalk.internal.text.Text;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parameters of a signature, by their names on the wire. Immutable. */
record SasTerms(Map<String, String> values) {
    /** The newest version whose account signature has no field for encryption scopes, which tables lack. */
    static final SasTerms NONE = new SasTerms(Map.of("sv", "2019-02-02"));

    SasTerms with(String name, String value) {
        // The fields are signed as lines, so a line break would let one value pose as two.
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(Text.quote(value) + " holds a control character");
        }
        Map<String, String> copy = new LinkedHashMap<>(values);
        // An empty field is signed like an absent one.
        if (value.isEmpty()) {
            copy.remove(name);
        } else {
            copy.put(name, value);
        }
        return new SasTerms(copy);
    }

    /** The service wants the letters in its own order. */
    SasTerms letters(String name, String given, String allowed) {
        if (!given.matches("[" + allowed + "]+")) {
            throw new IllegalArgumentException(
                    "Expected some of the letters " + allowed + ", not " + Text.quote(given));
        }
        return with(name, allowed.replaceAll("[^" + given + "]", ""));
    }

    SasTerms time(String name, Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.getEpochSecond() > 253_402_300_799L) {
            throw new IllegalArgumentException(time + " is outside the years 1970 to 9999");
        }
        SasTerms terms = with(name, time.truncatedTo(ChronoUnit.SECONDS).toString());
        if (terms.values.containsKey("se") && terms.lines("st").compareTo(terms.lines("se")) >= 0) {
            throw new IllegalArgumentException("A signature must start before it expires");
        }
        return terms;
    }

    SasTerms addresses(String range) {
        String address = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}";
        if (!range.matches(address + "(-" + address + ")?")) {
            throw new IllegalArgumentException(Text.quote(range) + " is neither an IPv4 address nor low-high");
        }
        return with("sip", range);
    }

    String lines(String... names) {
        return Stream.of(names).map(name -> values.getOrDefault(name, "")).collect(Collectors.joining("\n"));
    }

    String query(String signature) {
        return with("sig", signature).values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + Text.percentEncode(entry.getValue()))
                .collect(Collectors.joining("&"));
    }
}
