package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.cli.terminal.Words;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that inspect noticed, and what to do about it.
 *
 * @param verb the command that carries out the remedy, or empty if none can
 * @param flags that command's flags and their values
 */
record Finding(String title, String evidence, String remedy, String verb, List<String> flags) {
    private static final int WIDTH = 78;
    private static final int MAX_TABLE_NAME = 63;

    Finding(String title, String evidence, String remedy) {
        this(title, evidence, remedy, "", List.of());
    }

    /** With the copy that gives a key this template. */
    Finding rekeying(String key, String template) {
        return new Finding(
                title,
                evidence,
                remedy,
                "copy",
                List.of(key.equals("RowKey") ? "--row-key" : "--partition-key", template));
    }

    void print(String table, Terminal terminal) {
        terminal.println("\n" + Words.printable(title));
        wrap(evidence, terminal);
        wrap("Remedy: " + remedy, terminal);
        if (!verb.isEmpty() && !verb.equals("copy")) {
            printCommand(Stream.concat(Stream.of(verb, table), flags.stream()), terminal);
        }
    }

    /** One copy mends both keys, since two copies into one table would store each row twice. The first remedy for a key wins. */
    static void printCopy(List<Finding> findings, String table, Terminal terminal) {
        Map<String, String> templates = new TreeMap<>();
        for (Finding finding : findings) {
            if (finding.verb.equals("copy")) templates.putIfAbsent(finding.flags.get(0), finding.flags.get(1));
        }
        if (templates.isEmpty()) return;
        terminal.println("\nTo copy the rows to a table with better keys:");
        String target = table.substring(0, Math.min(table.length(), MAX_TABLE_NAME - 3)) + "New";
        printCommand(
                Stream.concat(
                        Stream.of("copy", table, target, "--create"),
                        templates.entrySet().stream().flatMap(flag -> Stream.of(flag.getKey(), flag.getValue()))),
                terminal);
    }

    private static void printCommand(Stream<String> words, Terminal terminal) {
        terminal.println(
                Words.printable("    tablewalk " + words.map(Finding::forShell).collect(Collectors.joining(" "))));
    }

    private static String forShell(String word) {
        return word.matches("[\\w=.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static void wrap(String text, Terminal terminal) {
        String line = " ";
        for (String word : Words.printable(text).split(" ", -1)) {
            if (!line.isBlank() && TextWidth.of(line) + TextWidth.of(word) >= WIDTH) {
                terminal.println(line);
                line = " ";
            }
            line += " " + word;
        }
        terminal.println(line);
    }
}
