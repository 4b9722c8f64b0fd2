package dev.tablewalk.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Takes the columns, filters and limit that Spark offers. */
final class ReadBuilder implements SupportsPushDownFilters, SupportsPushDownRequiredColumns, SupportsPushDownLimit {

    /** Of the service's fifteen, the rest are for a piece's bounds.  */
    private static final int MAX_COMPARISONS = 11;

    private final Settings settings;
    private final StructType schema;
    private final List<Filter> pushed = new ArrayList<>();
    private final boolean inferred;
    private StructType wanted;
    private long limit = Long.MAX_VALUE;

    ReadBuilder(Settings settings, StructType schema, boolean inferred) {
        this.inferred = inferred;
        this.settings = settings;
        this.schema = schema;
        this.wanted = schema;
        String corrupt = settings.corruptColumn();
        if (!corrupt.isEmpty() && !List.of(schema.fieldNames()).contains(corrupt)) {
            throw new IllegalArgumentException("The schema needs a string column " + corrupt + " for corrupt records");
        }
    }

    @Override
    public Filter[] pushFilters(Filter[] filters) {
        PushDown pushDown = new PushDown(schema, settings);
        List<Filter> forSpark = new ArrayList<>();
        int room = MAX_COMPARISONS;
        for (Filter filter : filters) {
            int cost = pushDown.translate(filter).map(PushDown::cost).orElse(Integer.MAX_VALUE);
            boolean fits = cost <= room;
            if (fits) {
                room -= cost;
                pushed.add(filter);
            }
            if (!fits || !PushDown.isExact(filter)) forSpark.add(filter);
        }
        return forSpark.toArray(Filter[]::new);
    }

    @Override
    public Filter[] pushedFilters() {
        return pushed.toArray(Filter[]::new);
    }

    @Override
    public void pruneColumns(StructType required) {
        wanted = DataTypes.createStructType(Stream.of(required.fieldNames())
                .map(name -> schema.fields()[schema.fieldIndex(name)])
                .toList());
    }

    @Override
    public boolean pushLimit(int rows) {
        limit = rows;
        return true;
    }

    @Override
    public org.apache.spark.sql.connector.read.Scan build() {
        return new PlannedRead(new Read(settings, schema, inferred, wanted, List.copyOf(pushed), limit));
    }
}
