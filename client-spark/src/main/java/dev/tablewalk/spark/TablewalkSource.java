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

/** What Spark finds under the name {@code tablewalk}; docs/spark.md has the options. */
public final class TablewalkSource implements TableProvider, DataSourceRegister {
    private static final String REDACTED = "spark.sql.redaction.options.regex";
    private static final String OURS = "(?i:connectionString)";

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
        return Inference.schema(Settings.of(options));
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Table getTable(
            StructType schema, Transform[] partitioning, Map<String, String> properties) {
        hideTheConnectionString();
        if (partitioning.length > 0) {
            throw new IllegalArgumentException(
                    "A table is partitioned by its PartitionKey column alone; leave out partitionBy");
        }
        return new SparkTable(Settings.of(new CaseInsensitiveStringMap(properties)), schema);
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

        SparkTable(Settings settings, StructType schema) {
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
            return schema;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return EnumSet.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            hideTheConnectionString();
            return new ReadBuilder(settings, schema);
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
