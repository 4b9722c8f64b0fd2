package dev.tablewalk.spark;

import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What a sample of the rows says about the schema. */
final class Inference {
    private static final int PLACES = 16;

    private Inference() {}

    /** From the first rows of pieces all over the key space. */
    static StructType schema(Settings settings) {
        Map<String, Map<EdmType, Integer>> counts = new TreeMap<>();
        try (TableService service = settings.connect()) {
            Query<Entity> all = service.table(settings.table()).query();
            List<Query<Entity>> places = all.split(PLACES).stream()
                    .flatMap(piece -> all.within(piece).stream())
                    .toList();
            for (Query<Entity> place : places) {
                for (Entity row : place.limit(Math.max(1, settings.sampleSize() / places.size()))) {
                    row.forEach((name, value) -> counts.computeIfAbsent(name, unused -> new EnumMap<>(EdmType.class))
                            .merge(EdmType.of(value).orElseThrow(), 1, Integer::sum));
                }
            }
        }
        List<StructField> fields = new ArrayList<>();
        Columns.KEYS.forEach(key -> fields.add(Columns.field(key, EdmType.STRING, false)));
        fields.add(Columns.field(Columns.TIMESTAMP, EdmType.DATE_TIME, true));
        counts.forEach((name, types) -> fields.add(Columns.field(
                name,
                Collections.max(types.entrySet(), Map.Entry.comparingByValue()).getKey(),
                true)));
        if (counts.containsKey(settings.corruptColumn())) {
            throw new IllegalArgumentException("The table has a property " + settings.corruptColumn()
                    + "; name the corrupt-record column otherwise");
        }
        if (!settings.corruptColumn().isEmpty()) {
            fields.add(Columns.field(settings.corruptColumn(), EdmType.STRING, true));
        }
        return DataTypes.createStructType(fields);
    }

    /** Spark ignores the case of names and the service does not, so a column "n" would be all null beside a property "N". */
    static void checkLetterCase(TableService service, Settings settings, StructType schema) {
        if (settings.ignoreUnknownProperties()) return;
        Set<String> stored = new HashSet<>(Columns.KEYS);
        stored.add(Columns.TIMESTAMP);
        service.table(settings.table()).query().limit(100).forEach(row -> stored.addAll(row.names()));
        List<String> columns = List.of(schema.fieldNames());
        for (String column : columns) {
            for (String name : stored) {
                if (name.equalsIgnoreCase(column) && !stored.contains(column) && !columns.contains(name)) {
                    throw new IllegalArgumentException("The schema has " + column + " and the table has " + name
                            + ", and letter case matters; rename the column, or set ignoreUnknownProperties");
                }
            }
        }
    }
}
