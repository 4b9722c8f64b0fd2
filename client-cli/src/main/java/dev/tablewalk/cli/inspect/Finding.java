package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.internal.text.Text;

/** Something that inspect noticed, and what to do about it. */
record Finding(String title, String evidence, String remedy) {
    private static final int WIDTH = 78;

    void print(Terminal terminal) {
        terminal.println("\n" + Text.forTerminal(title));
        wrap(evidence, terminal);
        wrap("Remedy: " + remedy, terminal);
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
