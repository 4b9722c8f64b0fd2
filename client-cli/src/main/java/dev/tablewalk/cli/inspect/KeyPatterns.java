package dev.tablewalk.cli.inspect;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts keys by their form, such as {@code order-{9 digits}}. */
final class KeyPatterns {
    private static final int SHOWN = 3;

    /** The longer forms come first, since they are made of the shorter. */
    private static final Pattern PART = Pattern.compile("(?<guid>\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})"
            + "|(?<time>\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d(?::\\d\\d){0,2}(?:\\.\\d+)?Z?)"
            + "|(?<date>\\d{4}-\\d\\d-\\d\\d)"
            + "|(?<hex>(?=\\d*+[a-fA-F])\\p{XDigit}{12,}+)"
            + "|(?<digits>\\d+)|(?<letters>\\p{L}+)|(?s:.)");

    private static final List<String> KINDS = List.of("guid", "time", "date", "hex", "digits", "letters");

    /** One form, with a key that has it. */
    record Form(String pattern, String example, long keys) {}

    /** The keys of one form: the first, in parts, and whether the others agree with each part, or at least with its length. */
    private static final class Group {
        final List<String> first;
        final BitSet differs = new BitSet();
        final BitSet differsInLength = new BitSet();
        long keys;

        Group(List<String> first) {
            this.first = first;
        }
    }

    private final Map<List<String>, Group> groups = new LinkedHashMap<>();

    void add(String key) {
        List<String> kinds = new ArrayList<>();
        List<String> parts = new ArrayList<>();
        for (Matcher part = PART.matcher(key); part.find(); ) {
            Matcher found = part;
            kinds.add(KINDS.stream()
                    .filter(kind -> found.group(kind) != null)
                    .findFirst()
                    .orElse(part.group()));
            parts.add(part.group());
        }
        Group group = groups.computeIfAbsent(kinds, unused -> new Group(parts));
        group.keys++;
        for (int i = 0; i < parts.size(); i++) {
            if (!parts.get(i).equals(group.first.get(i))) group.differs.set(i);
            if (parts.get(i).length() != group.first.get(i).length()) group.differsInLength.set(i);
        }
    }

    /** The commonest first. */
    List<Form> commonest() {
        return groups.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().keys))
                .limit(SHOWN)
                .map(entry -> form(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static Form form(List<String> kinds, Group group) {
        StringBuilder pattern = new StringBuilder();
        for (int i = 0; i < kinds.size(); i++) {
            boolean fixedWidth = kinds.get(i).matches("digits|hex")
                    && !group.differsInLength.get(i)
                    && group.first.get(i).length() > 1;
            pattern.append(
                    group.differs.get(i)
                            ? "{" + (fixedWidth ? group.first.get(i).length() + " " : "") + kinds.get(i) + "}"
                            : group.first.get(i));
        }
        return new Form(pattern.toString(), String.join("", group.first), group.keys);
    }
}
