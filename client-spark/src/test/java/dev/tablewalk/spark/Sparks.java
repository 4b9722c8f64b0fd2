package dev.tablewalk.spark;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;

/** The one local Spark of these tests, in which a task may fail once. */
final class Sparks {
    static final Map<String, String> LOOPBACK = Map.of(
            "spark.ui.enabled",
            "false",
            "spark.driver.bindAddress",
            "127.0.0.1",
            "spark.driver.host",
            "127.0.0.1",
            "spark.sql.shuffle.partitions",
            "2",
            "spark.sql.warehouse.dir",
            "target/warehouse");
    static final SparkSession SPARK = SparkSession.builder()
            .master("local[2,2]")
            .config(new HashMap<String, Object>(LOOPBACK))
            .getOrCreate();

    private Sparks() {}

    static DataFrameReader reader(String account, String table) {
        return SPARK.read()
                .format("tablewalk")
                .option("connectionString", account)
                .option("table", table);
    }

    static Table create(String account) {
        Table table = TableService.fromConnectionString(account)
                .table("t" + UUID.randomUUID().toString().replace("-", ""));
        table.create();
        return table;
    }

    static void load(Table table, int rows) {
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < rows; i++) {
                out.insert(Entity.builder("営業", "%06d".formatted(i))
                        .set("S", i % 3 == 0 ? null : "s" + i)
                        .set("B", i % 2 == 0)
                        .set("I", i)
                        .set("L", (long) i)
                        .set("D", i == 0 ? Double.NaN : i)
                        .set("T", Instant.ofEpochSecond(i, 1000))
                        .set("G", new UUID(i, i))
                        .set("X", new byte[] {(byte) i})
                        .build());
            }
        }
    }
}
