package dev.tablewalk.testkit.internal.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A media type, as Accept and Content-Type spell it. The name and the parameters' names are in lower case. */
public record MediaType(String name, Map<String, String> parameters) {
    private static final Pattern PIECE =
            Pattern.compile("([;,]?)\\s*+([^;,=\\s]++)\\s*+(?:=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^;,\\s]*+)))?");

    /** The first of a header's types that the test takes. */
    public static Optional<MediaType> find(String header, Predicate<String> test) {
        List<MediaType> types = new ArrayList<>();
        for (Matcher piece = PIECE.matcher(header); piece.find(); ) {
            String name = piece.group(2).toLowerCase(Locale.ROOT);
            if (types.isEmpty() || !piece.group(1).equals(";")) {
                types.add(new MediaType(name, new HashMap<>()));
            } else {
                String value = piece.group(3) != null ? piece.group(3).replaceAll("\\\\(.)", "$1") : piece.group(4);
                types.get(types.size() - 1).parameters.put(name, value == null ? "" : value);
            }
        }
        return types.stream().filter(type -> test.test(type.name)).findFirst();
    }
}
