package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.cells.BinaryCells;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Settles, from a whole file, what single records leave in doubt: how bytes are spelled, and which numbers are Doubles. Not thread-safe. */
public final class DoubtSurvey {
    /** Names, codes and numbers are valid Base64 whenever their length divides by four. */
    private static final Pattern WORDS = Pattern.compile(
            "(?:0x)?+\\p{XDigit}++|/?+(?:(?:[A-Z]?+[a-z]{2,}+|[A-Z]{2,}(?![a-z])|\\d++)/?+){1,12}|[A-Za-z]\\d++");

    private final CellSettings settings;
    private final ColumnNames names;
    private final Map<String, BinaryCells> binaries = new LinkedHashMap<>();
    private final Map<String, Set<EdmType>> numbers = new LinkedHashMap<>();

    /** For each column in which all values so far are Base64, one that is no plain word; or else an empty text. */
    private final Map<String, String> mayBeBytes = new LinkedHashMap<>();

    private final Set<String> texts = new HashSet<>();

    public DoubtSurvey(CellSettings settings, ColumnNames names) {
        this.settings = settings;
        this.names = names;
    }

    public void add(FileRecord.Columns record) {
        boolean doubtsNumbers = record.doubt() == FileRecord.Doubt.NUMBERS || record.doubt() == FileRecord.Doubt.BOTH;
        boolean doubtsBytes = record.doubt() == FileRecord.Doubt.BYTES || record.doubt() == FileRecord.Doubt.BOTH;
        record.values().forEach((name, value) -> {
            if (value instanceof FileRecord.BinaryText cell) {
                binaries.computeIfAbsent(name, unused -> new BinaryCells()).add(cell.text(), cell.typedByFile());
            } else if (value instanceof FileRecord.Untyped bare && isData(name)) {
                if (doubtsNumbers && bare.value() instanceof Number number) {
                    numbers.computeIfAbsent(name, unused -> EnumSet.noneOf(EdmType.class))
                            .add(EdmType.of(number).orElseThrow());
                }
                if (doubtsBytes && bare.value() instanceof String text && !texts.contains(name)) addText(name, text);
            }
        });
    }

    private boolean isData(String name) {
        return !Limits.SYSTEM_PROPERTIES.contains(name)
                && !names.ignored().contains(name)
                && settings.typeOf(name, names).isEmpty();
    }

    private void addText(String name, String text) {
        if (!BinaryCells.isBase64(text)) {
            texts.add(name);
            mayBeBytes.remove(name);
        } else if (mayBeBytes.getOrDefault(name, "").isEmpty()) {
            mayBeBytes.put(name, looksEncoded(text) ? text : "");
        }
    }

    private static boolean looksEncoded(String text) {
        if (!WORDS.matcher(text).matches()) return true;
        // Small bytes come out as capitals.
        byte[] bytes = Base64.getDecoder().decode(text);
        return IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= 0 && bytes[i] < ' ');
    }

    /** For each column that needs it, what gives a value its type. It throws if a column could mean two things. */
    public Map<String, UnaryOperator<Object>> settle(Notices notices) {
        mayBeBytes.forEach((name, example) -> {
            if (example.isEmpty()) return;
            throw new JobProblem(
                    Reason.AMBIGUOUS_TYPE,
                    "The column " + name + " has " + Display.quote(example)
                            + ", which may be text or bytes in Base64, since the program that wrote the file spells both alike");
        });
        Map<String, UnaryOperator<Object>> typing = new HashMap<>();
        binaries.forEach((name, cells) -> {
            CellSettings.BinaryFormat format = cells.settle(name);
            typing.put(
                    name,
                    value -> value instanceof FileRecord.BinaryText cell
                            ? BinaryCells.parse(cell.text().strip(), format)
                            : value);
        });
        CellParser parser = new CellParser(settings, false, notices);
        numbers.forEach((name, types) -> {
            if (types.size() < 2) return;
            EdmType widest = types.contains(EdmType.DOUBLE) ? EdmType.DOUBLE : EdmType.INT64;
            typing.put(
                    name,
                    value -> value instanceof FileRecord.Untyped bare && bare.value() instanceof Number
                            ? ValueCast.to(widest, bare.value(), parser)
                            : value);
        });
        return typing;
    }
}
