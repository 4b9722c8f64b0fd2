package dev.tablewalk.spark;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** What Spark finds under the name {@code tablewalk}; docs/spark.md has the options. */
public final class TablewalkSource implements TableProvider, DataSourceRegister {
    private static final String REDACTED = "spark.sql.redaction.options.regex";
    private static final String OURS = "(?i:connectionString)";

    /** Spark makes a source for each read, and hands this back to it. */
    private @Nullable StructType inferred;

    /** Called by Spark. */
    public TablewalkSource() {}

    @Override
    public String shortName() {
        return "tablewalk";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        inferred = Inference.schema(Settings.of(options));
        return inferred;
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Table getTable(
            StructType schema, Transform[] partitioning, Map<String, String> properties) {
        hideTheConnectionString();
        if (partitioning.length > 0) {
            throw new IllegalArgumentException(
                    "A table is partitioned by its PartitionKey column alone; leave out partitionBy");
        }
        Settings settings = Settings.of(new CaseInsensitiveStringMap(properties));
        return new SparkTable(settings, Schemas.fit(schema, settings), schema.equals(inferred));
    }

    /**
     * Spark prints a write's options in plans and the UI, and its own patterns do not match a connection string. The query's
     * session is sure to be the active one only while it is planned, so this is done again then.
     */
    private static void hideTheConnectionString() {
        SQLConf session = SQLConf.get();
        String pattern = session.getConfString(REDACTED);
        if (!pattern.contains(OURS)) session.setConfString(REDACTED, OURS + "|" + pattern);
    }

    private static final class SparkTable implements SupportsRead, SupportsWrite {
        private final Settings settings;
        private final StructType schema;
        private final boolean inferred;

        SparkTable(Settings settings, StructType schema, boolean inferred) {
            this.inferred = inferred;
            this.settings = settings;
            this.schema = schema;
        }

        @Override
        public String name() {
            return settings.table();
        }

        @Override
        @SuppressWarnings("deprecation") // Its successor is derived from it.
        public StructType schema() {
            return Schemas.marked(schema, settings);
        }

        @Override
        public Set<TableCapability> capabilities() {
            return EnumSet.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            hideTheConnectionString();
            return new ReadBuilder(settings, schema(), inferred);
        }

        @Override
        public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
            hideTheConnectionString();
            Upserts upserts = new Upserts(settings, schema);
            return new WriteBuilder() {
                @Override
                public org.apache.spark.sql.connector.write.Write build() {
                    return upserts;
                }
            };
        }
    }
}
