package dev.tablewalk.transfer.internal.cells;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the values in a file are read. Immutable. The public {@code ReadOptions} describes each setting.
 *
 * @param types for each column that was given one, its type as the user spelled it; spelling and order enter a checkpoint's identity
 */
public record CellSettings(
        Map<String, String> types,
        Set<Switch> switches,
        @Nullable DateOrder dateOrder,
        @Nullable ZoneId zone,
        @Nullable DecimalMark decimalMark,
        @Nullable BinaryFormat binaryFormat,
        List<String> nulls) {
    public static final CellSettings DEFAULTS = new CellSettings(Map.of(), Set.of(), null, null, null, null, List.of());

    // The public ReadOptions has enums with the same names, which enter checkpoints.
    public enum DateOrder {
        DMY,
        MDY
    }

    public enum DecimalMark {
        POINT,
        COMMA
    }

    public enum BinaryFormat {
        BASE64,
        HEX
    }

    /** The settings that are on or off. */
    public enum Switch {
        INFER_TYPES,
        RAW_CELLS,
        GUARDED_CELLS,
        BACKSLASH_ESCAPES,
        SHORT_ROWS
    }

    public CellSettings {
        if (switches.contains(Switch.RAW_CELLS) && switches.contains(Switch.GUARDED_CELLS)) {
            throw new IllegalArgumentException("A file's cells are either raw or guarded, so choose one of the two");
        }
    }

    public CellSettings withType(String column, String type) {
        Map<String, String> all = new LinkedHashMap<>(types);
        all.put(column, requireNonNull(type));
        return new CellSettings(
                Collections.unmodifiableMap(all), switches, dateOrder, zone, decimalMark, binaryFormat, nulls);
    }

    public CellSettings with(Switch setting, boolean on) {
        Set<Switch> all = Stream.of(Switch.values())
                .filter(each -> each == setting ? on : switches.contains(each))
                .collect(Collectors.toUnmodifiableSet());
        return new CellSettings(types, all, dateOrder, zone, decimalMark, binaryFormat, nulls);
    }

    public CellSettings withDateOrder(DateOrder order) {
        return new CellSettings(types, switches, order, zone, decimalMark, binaryFormat, nulls);
    }

    public CellSettings withZone(ZoneId changed) {
        return new CellSettings(types, switches, dateOrder, changed, decimalMark, binaryFormat, nulls);
    }

    public CellSettings withDecimalMark(DecimalMark mark) {
        return new CellSettings(types, switches, dateOrder, zone, mark, binaryFormat, nulls);
    }

    public CellSettings withBinaryFormat(BinaryFormat format) {
        return new CellSettings(types, switches, dateOrder, zone, decimalMark, format, nulls);
    }

    public CellSettings withNull(String text) {
        return new CellSettings(
                types,
                switches,
                dateOrder,
                zone,
                decimalMark,
                binaryFormat,
                Stream.concat(nulls.stream(), Stream.of(text)).toList());
    }

    public boolean inferTypes() {
        return switches.contains(Switch.INFER_TYPES);
    }

    public boolean rawCells() {
        return switches.contains(Switch.RAW_CELLS);
    }

    public boolean guardedCells() {
        return switches.contains(Switch.GUARDED_CELLS);
    }

    public boolean backslashEscapes() {
        return switches.contains(Switch.BACKSLASH_ESCAPES);
    }

    public boolean shortRows() {
        return switches.contains(Switch.SHORT_ROWS);
    }

    /** The type that the user has given a column, by the file's name for it or by its new one. */
    public Optional<EdmType> typeOf(String column, ColumnNames names) {
        return Optional.ofNullable(
                        types.getOrDefault(column, types.get(names.renames().getOrDefault(column, column))))
                .map(CellParser::type);
    }

    public boolean isNull(String cell) {
        return !nulls.isEmpty() && (nulls.contains(cell) || nulls.contains(cell.strip()));
    }
}
