package dev.tablewalk.benchmarks;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** A bar chart as SVG. */
final class Chart {
    private static final int LEFT = 170;

    private Chart() {}

    static String bars(String title, Map<String, Double> values, double target) {
        double scale = 420 / Math.max(target, Collections.max(values.values()));
        int bottom = 44 + 24 * values.size();
        StringBuilder svg = new StringBuilder(String.format(
                Locale.ROOT,
                "<svg xmlns='http://www.w3.org/2000/svg' width='650' height='%d' font-family='sans-serif' font-size='13'>%n"
                        + "<rect width='100%%' height='100%%' fill='white'/><text x='10' y='22' font-weight='bold'>%s</text>%n",
                bottom + 26,
                title));
        int y = 40;
        for (Map.Entry<String, Double> bar : values.entrySet()) {
            double width = bar.getValue() * scale;
            svg.append(String.format(
                    Locale.ROOT,
                    "<text x='%d' y='%d' text-anchor='end'>%s</text><rect x='%d' y='%d' width='%.0f' height='18' fill='#3b78b5'/>"
                            + "<text x='%.0f' y='%d'>%.1f</text>%n",
                    LEFT - 8,
                    y + 14,
                    bar.getKey(),
                    LEFT,
                    y,
                    width,
                    LEFT + width + 6,
                    y + 14,
                    bar.getValue()));
            y += 24;
        }
        double x = LEFT + target * scale;
        return svg.append(String.format(
                        Locale.ROOT,
                        "<path d='M%.0f 34V%d' stroke='#222' stroke-dasharray='4'/><text x='%.0f' y='%d' text-anchor='middle'>target: %.0f</text>%n</svg>%n",
                        x,
                        bottom,
                        x,
                        bottom + 16,
                        target))
                .toString();
    }
}
