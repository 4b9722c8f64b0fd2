package dev.tablewalk.spark;

import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import java.util.Iterator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * An example: copies a table to Parquet and back, and checks that the copy is equal. Arguments: source table, folder,
 * target table. The account is that of AZURE_STORAGE_CONNECTION_STRING.
 */
public final class ParquetRoundTrip {
    private ParquetRoundTrip() {}

    public static void main(String[] args) {
        SparkSession spark =
                SparkSession.builder().appName("parquet-round-trip").getOrCreate();
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        long different = run(spark, account, args[0], args[1], args[2]);
        System.out.println(different + " rows differ; "
                + (spark.sparkContext().statusTracker().getExecutorInfos().length - 1) + " executors");
        spark.stop();
        System.exit(different == 0 ? 0 : 1);
    }

    static long run(SparkSession spark, String account, String source, String folder, String target) {
        // snippet: spark
        Dataset<Row> rows = spark.read()
                .format("tablewalk")
                .option("connectionString", account)
                .option("table", source)
                .option("numPartitions", 8)
                .load();
        rows.write().parquet(folder);

        spark.read()
                .parquet(folder)
                .write()
                .format("tablewalk")
                .mode("append")
                .option("connectionString", account)
                .option("table", target)
                .option("createTable", true)
                .save();
        // end
        return differences(account, source, target);
    }

    /** Read without Spark, which could not see what its own types had dropped. Both tables come in key order. */
    static long differences(String account, String source, String target) {
        try (TableService service = TableService.fromConnectionString(account)) {
            Iterator<Entity> copies = service.table(target).query().iterator();
            long different = 0;
            for (Entity row : service.table(source).query()) {
                if (!copies.hasNext() || !copies.next().equals(row)) different++;
            }
            for (; copies.hasNext(); copies.next()) different++;
            return different;
        }
    }
}
