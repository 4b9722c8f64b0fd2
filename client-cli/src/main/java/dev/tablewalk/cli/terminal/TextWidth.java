package dev.tablewalk.cli.terminal;

import org.jline.utils.WCWidth;

/** Text measured in terminal columns, of which a CJK character or an emoji takes two. */
public final class TextWidth {
    private TextWidth() {}

    public static int of(String visible) {
        return visible.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    public static String pad(String visible, int width) {
        return visible + " ".repeat(Math.max(0, width - of(visible)));
    }

    /** Visible, and cut to a width with an ellipsis. */
    public static String fit(String text, int maxWidth) {
        String visible = Words.printable(text);
        if (of(visible) <= maxWidth) return visible;
        int end = 0;
        for (int used = 0;
                used + WCWidth.wcwidth(visible.codePointAt(end)) < maxWidth;
                end = visible.offsetByCodePoints(end, 1)) {
            used += WCWidth.wcwidth(visible.codePointAt(end));
        }
        return visible.substring(0, end) + "…";
    }
}
