package dev.tablewalk.transfer.internal.csv;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.transfer.ReadOptions;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the values in a file are read. Immutable. The public {@code ReadOptions} describes each setting.
 *
 * @param types for each column that was given one, its type as the user spelled it; spelling and order enter a checkpoint's identity
 */
public record CellSettings(
        Map<String, String> types,
        boolean inferTypes,
        ReadOptions.@Nullable DateOrder dateOrder,
        @Nullable ZoneId zone,
        ReadOptions.@Nullable DecimalMark decimalMark,
        boolean rawCells,
        List<String> nulls) {
    public static final CellSettings DEFAULTS = new CellSettings(Map.of(), false, null, null, null, false, List.of());

    public CellSettings withType(String column, String type) {
        Map<String, String> all = new LinkedHashMap<>(types);
        all.put(column, requireNonNull(type));
        return new CellSettings(
                Collections.unmodifiableMap(all), inferTypes, dateOrder, zone, decimalMark, rawCells, nulls);
    }

    public CellSettings withInference(boolean on) {
        return new CellSettings(types, on, dateOrder, zone, decimalMark, rawCells, nulls);
    }

    public CellSettings withDateOrder(ReadOptions.DateOrder order) {
        return new CellSettings(types, inferTypes, order, zone, decimalMark, rawCells, nulls);
    }

    public CellSettings withZone(ZoneId changed) {
        return new CellSettings(types, inferTypes, dateOrder, changed, decimalMark, rawCells, nulls);
    }

    public CellSettings withDecimalMark(ReadOptions.DecimalMark mark) {
        return new CellSettings(types, inferTypes, dateOrder, zone, mark, rawCells, nulls);
    }

    public CellSettings withRawCells(boolean on) {
        return new CellSettings(types, inferTypes, dateOrder, zone, decimalMark, on, nulls);
    }

    public CellSettings withNull(String text) {
        return new CellSettings(
                types,
                inferTypes,
                dateOrder,
                zone,
                decimalMark,
                rawCells,
                Stream.concat(nulls.stream(), Stream.of(text)).toList());
    }

    public boolean isNull(String cell) {
        return !nulls.isEmpty() && (nulls.contains(cell) || nulls.contains(cell.strip()));
    }
}
