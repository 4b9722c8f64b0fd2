package dev.tablewalk.transfer.internal.cells;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Typed values from cells, as people and spreadsheets spell them. What could mean two things is refused, never guessed. */
public final class CellParser {

    private static final Map<String, EdmType> TYPES = Stream.of(EdmType.values())
            .collect(Collectors.toUnmodifiableMap(type -> type.toString().toLowerCase(Locale.ROOT), type -> type));
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern BRACES = Pattern.compile("^\\{|}$");
    private static final Pattern GROUPS_WITH_POINT = Pattern.compile("[, ']");
    private static final Pattern GROUPS_WITH_COMMA = Pattern.compile("[. ']");
    private static final Pattern PLAIN_DECIMAL = Pattern.compile("-?(0|[1-9]\\d*)\\.\\d+");
    private static final Pattern LIKE_AN_INSTANT = Pattern.compile("\\d{4}-.{15,23}Z");
    private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern TWO_WAYS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern WITH_POINT =
            Pattern.compile("[+-]?(\\d*|[1-9]\\d{0,2}([, ']\\d{3}){1,9})(\\.\\d*)?([eE][+-]?\\d{1,3})?");
    private static final Pattern WITH_COMMA =
            Pattern.compile("[+-]?(\\d*|[1-9]\\d{0,2}([. ']\\d{3}){1,9})(,\\d*)?([eE][+-]?\\d{1,3})?");

    private final CellSettings.@Nullable DecimalMark mark;
    /** A point may group thousands in a file that has semicolons or decimal commas. */
    private boolean pointIsDoubtful;

    private final DateParser dates;
    private final CellSettings.@Nullable BinaryFormat binary;

    public CellParser(CellSettings options, boolean semicolons, Notices notices) {
        mark = options.decimalMark();
        binary = options.binaryFormat();
        pointIsDoubtful = semicolons;
        dates = new DateParser(options.dateOrder(), options.zone(), notices);
    }

    public static Optional<EdmType> findType(String name) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        return Optional.ofNullable(TYPES.get(lower.startsWith("edm.") ? lower : "edm." + lower));
    }

    public static EdmType type(String name) {
        return findType(name).orElseThrow(() -> unknownType(name));
    }

    public static IllegalArgumentException unknownType(String name) {
        return new IllegalArgumentException(Display.quote(name)
                + " is no type; there are String, Boolean, Int32, Int64, Double, DateTime, Guid and Binary");
    }

    /** Learns the file's habits from a cell. */
    public void preview(String cell) {
        pointIsDoubtful |= cell.indexOf(',') > 0
                && cell.length() < 40
                && WITH_COMMA.matcher(cell).matches()
                && !WITH_POINT.matcher(cell).matches();
    }

    public Object parse(EdmType type, String cell) {
        if (type == EdmType.STRING) return cell;
        String text = normalized(cell);
        try {
            return switch (type) {
                case INT32 -> whole(text).intValueExact();
                case INT64 -> whole(text).longValueExact();
                case DOUBLE -> decimal(text);
                case DATE_TIME -> dates.parse(text);
                case BINARY -> BinaryCells.parse(text, binary);
                case GUID ->
                    Optional.of(BRACES.matcher(text).replaceAll(""))
                            .filter(GUID.asMatchPredicate())
                            .map(UUID::fromString)
                            .orElseThrow();
                default ->
                    switch (text.toLowerCase(Locale.ROOT)) {
                        case "true", "t", "yes", "1" -> true;
                        case "false", "f", "no", "0" -> false;
                        default -> throw new NoSuchElementException();
                    };
            };
        } catch (NumberFormatException | ArithmeticException | DateTimeException | NoSuchElementException e) {
            throw new IllegalArgumentException(Display.quote(cell) + " is not an " + type, e);
        }
    }

    private static String normalized(String cell) {
        return Normalizer.normalize(cell, Normalizer.Form.NFKC)
                .replace('\u2212', '-')
                .strip();
    }

    /** Whether the Double that was read from this cell gives its digits back. */
    public boolean keepsEveryDigit(String cell, double value) {
        if (!Double.isFinite(value)) return true;
        BigDecimal written = number(normalized(cell), false).stripTrailingZeros();
        return written.compareTo(BigDecimal.valueOf(value)) == 0
                || new BigDecimal(value)
                                .round(new MathContext(written.precision()))
                                .compareTo(written)
                        == 0;
    }

    /** Whether a cell that is a number is written with a fraction or an exponent. */
    public boolean hasFraction(String cell) {
        return normalized(cell).matches(mark == CellSettings.DecimalMark.COMMA ? ".*[,eE].*|\\D*" : ".*[.eE].*|\\D*");
    }

    private BigDecimal whole(String text) {
        if (PLAIN_INTEGER.matcher(text).matches()) return new BigDecimal(text);
        if (text.matches(".*\\d[eE].*") && number(text, true).scale() < 0) {
            throw new IllegalArgumentException(
                    Display.quote(text) + " looks rounded by a spreadsheet; its digits are lost");
        }
        return number(text, true);
    }

    private Double decimal(String text) {
        Double special = switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "inf", "∞" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf", "-∞" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
        if (special != null) return special;
        preview(text);
        double value = number(text, pointIsDoubtful).doubleValue();
        if (Double.isInfinite(value)) throw new ArithmeticException();
        // A BigDecimal has no negative zero.
        return text.startsWith("-") ? -Math.abs(value) : value;
    }

    private BigDecimal number(String text, boolean doubtPoint) {
        if (text.length() > 400) throw new NumberFormatException();
        if (mark == null && TWO_WAYS.matcher(text).matches() && (doubtPoint || text.contains(","))) {
            throw new JobProblem(
                    Reason.AMBIGUOUS_NUMBER, Display.quote(text) + " may have a decimal mark or a thousands mark");
        }
        if (mark != CellSettings.DecimalMark.COMMA && WITH_POINT.matcher(text).matches()) {
            return new BigDecimal(GROUPS_WITH_POINT.matcher(text).replaceAll(""));
        }
        if (mark != CellSettings.DecimalMark.POINT && WITH_COMMA.matcher(text).matches()) {
            return new BigDecimal(GROUPS_WITH_COMMA.matcher(text).replaceAll("").replace(',', '.'));
        }
        throw new NumberFormatException();
    }

    /** Only spellings that lose nothing: 007 and a number of twenty digits stay text. */
    public static Object infer(String cell) {
        if (PLAIN_INTEGER.matcher(cell).matches()) {
            long number = Long.parseLong(cell);
            return number == (int) number ? (Object) (int) number : (Object) number;
        }
        if (cell.length() <= 16 && PLAIN_DECIMAL.matcher(cell).matches()) return Double.valueOf(cell);
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) return Boolean.valueOf(cell);
        if (GUID.matcher(cell).matches()) return UUID.fromString(cell);
        try {
            return LIKE_AN_INSTANT.matcher(cell).matches() ? Instant.parse(cell) : cell;
        } catch (DateTimeException e) {
            return cell;
        }
    }
}
