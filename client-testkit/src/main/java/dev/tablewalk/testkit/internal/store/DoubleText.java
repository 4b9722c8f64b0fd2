package dev.tablewalk.testkit.internal.store;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/** Doubles as Storage reads and writes them. */
final class DoubleText {
    private static final Pattern FINITE = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

    private DoubleText() {}

    /** Throws an IllegalArgumentException, also for a number that is too large. */
    static double parse(String text) {
        if (text.equals("NaN")) return Double.NaN;
        if (text.equals("Infinity") || text.equals("INF")) return Double.POSITIVE_INFINITY;
        if (text.equals("-Infinity") || text.equals("-INF")) return Double.NEGATIVE_INFINITY;
        double number = FINITE.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        if (!Double.isFinite(number)) throw new IllegalArgumentException();
        // Adding zero turns -0.0 into 0.0, as the service does.
        return number + 0.0;
    }

    /** .NET's round-trip format: 15 digits if those are enough, and else 17. A whole number gets ".0". */
    static String write(double finite) {
        String usual = Double.toString(finite);
        if (usual.length() <= 16 && usual.indexOf('E') < 0) return usual;
        BigDecimal exact = new BigDecimal(finite);
        int digits = Double.parseDouble(exact.round(new MathContext(15, RoundingMode.HALF_EVEN))
                                .toString())
                        == finite
                ? 15
                : 17;
        BigDecimal rounded =
                exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent > -5 && exponent < digits) return rounded.toPlainString() + (rounded.scale() > 0 ? "" : ".0");
        return rounded.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "E%+03d", exponent);
    }
}
