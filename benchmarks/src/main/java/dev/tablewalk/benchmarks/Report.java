package dev.tablewalk.benchmarks;

import dev.tablewalk.support.KeyShape;
import java.util.Locale;

/** Prints Markdown tables. */
final class Report {
    private Report() {}

    static void header(String... titles) {
        System.out.println();
        row(titles);
        System.out.println("|---" + "|--:".repeat(titles.length - 1) + "|");
    }

    static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    static String number(String format, double value) {
        return String.format(Locale.ROOT, format, value);
    }

    static String title(KeyShape shape) {
        return shape.name().charAt(0)
                + shape.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
