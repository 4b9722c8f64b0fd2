package dev.tablewalk.cli;

/** Something that inspect noticed, and what to do about it. */
record Finding(String title, String evidence, String remedy) {
    private static final int WIDTH = 78;

    void print(Shell shell) {
        shell.println("\n" + Cells.visible(title));
        wrap(evidence, shell);
        wrap("Remedy: " + remedy, shell);
    }

    private static void wrap(String text, Shell shell) {
        String line = " ";
        for (String word : Cells.visible(text).split(" ", -1)) {
            if (!line.isBlank() && Cells.width(line) + Cells.width(word) >= WIDTH) {
                shell.println(line);
                line = " ";
            }
            line += " " + word;
        }
        shell.println(line);
    }
}
