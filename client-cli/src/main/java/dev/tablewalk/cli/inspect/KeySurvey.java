package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks for numbers of varying length in keys that are otherwise alike. */
final class KeySurvey {
    private static final int MAX_PATTERNS = 1000;
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    /** The digits in GUIDs and hashes are no numbers. */
    private static final Pattern HEX = Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-|\\p{XDigit}{16}(?<!\\d{16})");

    private record Sample(String key, int digits) {}

    private final String name;
    /** For each pattern and place in it, a key with the shortest number and one with the longest. */
    private final Map<String, List<Sample>> extremes = new TreeMap<>();

    private String previous = "";
    private boolean onlyNumbers = true;
    /** Padding would spoil a GUID or a hash, so no command is offered then. */
    private boolean hasHex;

    private int mostDigits;

    KeySurvey(String name) {
        this.name = name;
    }

    void add(String key) {
        if (key.equals(previous)) return;
        if (HEX.matcher(key).find()) {
            hasHex = true;
            return;
        }
        previous = key;
        onlyNumbers &= NUMBER.matcher(key).matches();
        String pattern = NUMBER.matcher(key).replaceAll("#");
        int place = 0;
        for (Matcher number = NUMBER.matcher(key); number.find(); ) {
            String slot = pattern + "/" + place++;
            if (extremes.size() == MAX_PATTERNS && !extremes.containsKey(slot)) return;
            Sample sample = new Sample(key, number.end() - number.start());
            mostDigits = Math.max(mostDigits, sample.digits);
            List<Sample> ends = extremes.computeIfAbsent(slot, unused -> Arrays.asList(sample, sample));
            // The shortest that sorts last, so that the example shows the harm where there is any.
            if (sample.digits < ends.get(0).digits
                    || (sample.digits == ends.get(0).digits && key.compareTo(ends.get(0).key) > 0)) {
                ends.set(0, sample);
            }
            if (sample.digits > ends.get(1).digits
                    || (sample.digits == ends.get(1).digits && key.compareTo(ends.get(1).key) < 0)) {
                ends.set(1, sample);
            }
        }
    }

    List<Finding> findings() {
        int width = Math.min(19, mostDigits + 2);
        return extremes.values().stream()
                .filter(ends -> ends.get(0).digits < ends.get(1).digits)
                .limit(1)
                .map(ends -> new Finding(
                        "Unpadded numbers in the " + name,
                        Words.quote(ends.get(0).key) + " and " + Words.quote(ends.get(1).key)
                                + " hold numbers of different lengths. Keys sort as text, so 10 comes before 2 and ranges return the wrong rows.",
                        "Rewrite the keys with Keys.padded(" + width + "), or never query them by range."))
                .map(finding -> hasHex || mostDigits > width
                        ? finding
                        : finding.rekeying(name, "{" + name + (onlyNumbers ? ":pad" : ":padNumbers") + width + "}"))
                .toList();
    }
}
