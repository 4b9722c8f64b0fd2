package dev.tablewalk.transfer.internal.weblog;

import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What one {@code #Fields} directive says of the lines after it. */
final class LogFields {
    private static final Pattern SPACE = Pattern.compile("[ \\t]+");
    private static final Pattern QUOTED_OR_BARE = Pattern.compile("\"((?:[^\"]++|\"\")*+)\"(?![^ \\t])|[^ \\t]++");
    private static final Set<String> INT32 = Set.of("s_port", "c_port", "sc_status", "sc_substatus");
    private static final Set<String> INT64 = Set.of("sc_bytes", "cs_bytes", "sc_win32_status", "time_taken");

    private final List<String> names;

    LogFields(String directive) {
        names = SPACE.splitAsStream(directive).map(LogFields::propertyName).toList();
        if (!names.contains("time")) {
            throw new IllegalArgumentException("its #Fields have no time, which the keys are made from");
        }
        if (Set.copyOf(names).size() < names.size()) {
            throw new IllegalArgumentException("its #Fields name a field twice");
        }
    }

    /** So {@code cs(User-Agent)} becomes {@code cs_User_Agent}, which needs no quotes in a filter or in SQL. */
    private static String propertyName(String field) {
        return field.matches("(?i)date|time")
                ? field.toLowerCase(Locale.ROOT)
                : field.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceFirst("_$", "");
    }

    boolean has(String name) {
        return names.contains(name);
    }

    /** A line's texts by their names. A dash is no value. */
    Map<String, String> cells(String line) {
        List<String> cells = List.of(SPACE.split(line, -1));
        // IIS quotes nothing, and a visitor may put quotes anywhere. So they count only where the line does not fit
        // without them.
        if (cells.size() > names.size()) {
            cells = QUOTED_OR_BARE
                    .matcher(line)
                    .results()
                    .map(cell ->
                            cell.group(1) == null ? cell.group() : cell.group(1).replace("\"\"", "\""))
                    .toList();
        }
        if (cells.size() != names.size()) {
            throw new IllegalArgumentException("it has " + cells.size() + " values for " + names.size() + " fields");
        }
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            if (!cells.get(i).equals("-")) named.put(names.get(i), cells.get(i));
        }
        return named;
    }

    static Object typed(String name, String cell) {
        try {
            if (INT32.contains(name)) return Integer.valueOf(cell);
            // IIS counts whole milliseconds, and other servers seconds with a fraction.
            if (name.equals("time_taken") && cell.matches("\\d+\\.\\d+")) return Double.valueOf(cell);
            return INT64.contains(name) ? Long.valueOf(cell) : new FileRecord.Untyped(cell);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "its " + name + " is " + Display.quote(cell) + ", which is no whole number", e);
        }
    }
}
