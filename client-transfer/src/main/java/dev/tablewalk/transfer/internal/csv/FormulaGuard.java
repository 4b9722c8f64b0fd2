package dev.tablewalk.transfer.internal.csv;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a cell as a formula, by an apostrophe that reading takes off again. */
public final class FormulaGuard {
    /** What a spreadsheet would run, after any apostrophes; counting those makes the guard reversible. */
    private static final Pattern FORMULA =
            Pattern.compile("'*+(?:[\\t\\r\\n]|[\\s\\u00a0\\u3000]*+[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

    private FormulaGuard() {}

    public static String add(String cell) {
        boolean harmless = cell.isEmpty() || Character.isLetterOrDigit(cell.charAt(0));
        return !harmless && FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
    }

    static String remove(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
    }
}
