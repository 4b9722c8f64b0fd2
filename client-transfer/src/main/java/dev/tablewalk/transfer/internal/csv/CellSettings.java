package dev.tablewalk.transfer.internal.csv;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.transfer.ReadOptions;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How CSV cells are read. Immutable. The public {@code ReadOptions} describes each setting.
 *
 * @param types for each column that was given one, its type as the user spelled it; spelling and order enter a checkpoint's identity
 */
public record CellSettings(
        Map<String, String> types,
        boolean inferTypes,
        ReadOptions.@Nullable DateOrder dateOrder,
        @Nullable ZoneId zone,
        ReadOptions.@Nullable DecimalMark decimalMark,
        boolean rawCells) {
    public static final CellSettings DEFAULTS = new CellSettings(Map.of(), false, null, null, null, false);

    public CellSettings withType(String column, String type) {
        Map<String, String> all = new LinkedHashMap<>(types);
        all.put(column, requireNonNull(type));
        return new CellSettings(Collections.unmodifiableMap(all), inferTypes, dateOrder, zone, decimalMark, rawCells);
    }

    public CellSettings withInference(boolean on) {
        return new CellSettings(types, on, dateOrder, zone, decimalMark, rawCells);
    }

    public CellSettings withDateOrder(ReadOptions.DateOrder order) {
        return new CellSettings(types, inferTypes, order, zone, decimalMark, rawCells);
    }

    public CellSettings withZone(ZoneId changed) {
        return new CellSettings(types, inferTypes, dateOrder, changed, decimalMark, rawCells);
    }

    public CellSettings withDecimalMark(ReadOptions.DecimalMark mark) {
        return new CellSettings(types, inferTypes, dateOrder, zone, mark, rawCells);
    }

    public CellSettings withRawCells(boolean on) {
        return new CellSettings(types, inferTypes, dateOrder, zone, decimalMark, on);
    }
}
