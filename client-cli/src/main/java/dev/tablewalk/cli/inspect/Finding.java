package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.internal.text.Text;
import java.util.List;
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
                List.of("--create", key.equals("RowKey") ? "--row-key" : "--partition-key", template));
    }

    void print(String table, Terminal terminal) {
        terminal.println("\n" + Text.forTerminal(title));
        wrap(evidence, terminal);
        wrap("Remedy: " + remedy, terminal);
        if (verb.isEmpty()) return;
        Stream<String> tables = verb.equals("copy")
                ? Stream.of(table, table.substring(0, Math.min(table.length(), MAX_TABLE_NAME - 3)) + "New")
                : Stream.of(table);
        terminal.println(Text.forTerminal("    tablewalk " + verb + " "
                + Stream.concat(tables, flags.stream()).map(Finding::forShell).collect(Collectors.joining(" "))));
    }

    private static String forShell(String word) {
        return word.matches("[\\w=.-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static void wrap(String text, Terminal terminal) {
        String line = " ";
        for (String word : Text.forTerminal(text).split(" ", -1)) {
            if (!line.isBlank() && TextWidth.of(line) + TextWidth.of(word) >= WIDTH) {
                terminal.println(line);
                line = " ";
            }
            line += " " + word;
        }
        terminal.println(line);
    }
}
