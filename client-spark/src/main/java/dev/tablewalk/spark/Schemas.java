package dev.tablewalk.spark;

import dev.tablewalk.model.EdmType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Checks a user's schema, and fits it to what a table can promise. */
final class Schemas {
    private Schemas() {}

    /** Any property may be absent, and Spark would read an absent "not null" int as 0, so only keys may be that. */
    static StructType fit(StructType schema, Settings settings) {
        Set<String> names = new HashSet<>();
        for (String name : schema.fieldNames()) {
            if (!names.add(name)) throw new IllegalArgumentException("Two columns are named " + name);
        }
        for (String name : settings.guidColumns()) {
            if (!names.contains(name)) {
                throw new IllegalArgumentException("The option guidColumns names " + name + ", which is no column");
            }
        }
        return DataTypes.createStructType(
                Stream.of(schema.fields()).map(field -> fit(field, settings)).toList());
    }

    private static StructField fit(StructField field, Settings settings) {
        String name = field.name();
        StructField fitted = new StructField(
                name, field.dataType(), field.nullable() || !Columns.KEYS.contains(name), field.metadata());
        if (settings.guidColumns().contains(name)) fitted = Columns.asGuid(fitted);
        EdmType type = Columns.type(fitted);
        if (name.equals(settings.corruptColumn()) && type != EdmType.STRING) {
            throw new IllegalArgumentException("The column " + name + " for corrupt records must be a string");
        }
        return fitted;
    }

    /** Marks the columns that are no properties, so that a later write can tell them from the user's own. */
    static StructType marked(StructType schema, Settings settings) {
        List<String> ours = List.of(Columns.TIMESTAMP, settings.corruptColumn());
        return DataTypes.createStructType(Stream.of(schema.fields())
                .map(field -> ours.contains(field.name()) ? Columns.asNoProperty(field) : field)
                .toList());
    }
}
