package dev.tablewalk.spark;

import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;

/** What to read. The driver and each executor make the same query from it. */
record Read(Settings settings, StructType schema, boolean inferred, StructType wanted, List<Filter> filters, long limit)
        implements Serializable {
    Query<Entity> query(TableService service) {
        Query<Entity> query = service.table(settings.table()).query();
        if (settings.flatOut()) query = query.flatOut();
        PushDown pushDown = new PushDown(schema, settings);
        for (Filter filter : filters) {
            query = query.where(pushDown.translate(filter).orElseThrow());
        }
        // A corrupt record is the whole row; and $select takes only so many names, and only plain ones.
        String[] names = wanted.fieldNames();
        boolean selectable = !reportsCorruption()
                && !wantsWholeRows()
                && names.length <= Limits.MAX_PROPERTIES
                && Stream.of(names).allMatch(name -> name.matches("[\\p{L}_][\\p{L}\\d_]*"));
        return selectable ? query.select(names) : query;
    }

    boolean reportsCorruption() {
        return List.of(wanted.fieldNames()).contains(settings.corruptColumn());
    }

    /** Whether the user asked for every column and named none, so that a property which the sample missed would be lost. */
    boolean wantsWholeRows() {
        List<String> asked = List.of(wanted.fieldNames());
        return inferred
                && !settings.ignoreUnknownProperties()
                && (reportsCorruption()
                        || Stream.of(schema.fields())
                                .allMatch(field -> Columns.isNoProperty(field) || asked.contains(field.name())));
    }
}
