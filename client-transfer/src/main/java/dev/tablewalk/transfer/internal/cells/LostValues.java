package dev.tablewalk.transfer.internal.cells;

import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.regex.Pattern;

/** Recognises what programs write in place of a value that they have lost. */
public final class LostValues {
    private static final Pattern TYPE_NAME =
            Pattern.compile("System\\.(\\w+\\[]|Collections\\.[\\w.`\\[\\],+]+)|\\[object Object]");
    private static final Pattern ROUNDED = Pattern.compile("-?\\d([.,]\\d+)?E\\+\\d{2,3}");

    private LostValues() {}

    public static void requireValue(String text) {
        boolean mayBe = text.startsWith("System.") || text.startsWith("[object");
        if (mayBe && TYPE_NAME.matcher(text).matches()) {
            throw new JobProblem(
                    Reason.VALUE_LOST,
                    Display.quote(text) + " is the name of a type, which "
                            + (text.startsWith("[") ? "JavaScript" : "PowerShell")
                            + " wrote in place of the value; the value is not in the file");
        }
    }

    public static void requireWholeKey(String text) {
        if (text.contains("E+") && ROUNDED.matcher(text.strip()).matches()) {
            throw new JobProblem(
                    Reason.VALUE_LOST,
                    "the key " + Display.quote(text) + " looks rounded by a spreadsheet, so its digits are lost");
        }
    }
}
