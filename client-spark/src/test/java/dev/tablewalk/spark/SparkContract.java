package dev.tablewalk.spark;

import static dev.tablewalk.spark.Sparks.SPARK;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

abstract class SparkContract {
    static final Instant TIME = Instant.parse("2024-01-01T00:00:00.000500Z");
    static final Map<String, List<Object>> VALUES = new TreeMap<>(Map.of(
            "S",
            List.of("", "a", "a'b", "a.", "営", "😀", "\uff5e"),
            "I",
            List.of(-1, 0, 5),
            "L",
            List.of(-7L, 5L, 5_000_000_000L),
            "D",
            List.of(-1.5, 0.0, 5.0, 1e10, Double.NaN, Double.POSITIVE_INFINITY),
            "B",
            List.of(true, false),
            "T",
            List.of(TIME, TIME.plusNanos(300), TIME.plusNanos(1000), TIME.minusNanos(100), TIME.plusSeconds(1))));

    abstract String account();

    @Test
    void aTableGoesToParquetAndBackWithItsTypes(@TempDir Path folder) {
        Table source = Sparks.create(account());
        Sparks.load(source, 2500);
        assertThat(ParquetRoundTrip.run(
                        SPARK, account(), source.name(), folder.resolve("p").toString(), source.name() + "x"))
                .isZero();
        assertThat(TableService.fromConnectionString(account()).table(source.name() + "x").query().stream()
                        .toList())
                .isEqualTo(source.query().stream().toList());
    }

    @Test
    void aTaskThatFailsAndIsRetriedDoesNoHarm() {
        Table source = Sparks.create(account());
        Table target = Sparks.create(account());
        Sparks.load(source, 600);
        failedOnce = false;
        Sparks.reader(account(), source.name())
                .load()
                .filter((FilterFunction<Row>) SparkContract::failOnce)
                .write()
                .format("tablewalk")
                .mode("append")
                .option("connectionString", account())
                .option("table", target.name())
                .save();
        assertThat(failedOnce).isTrue();
        assertThat(target.query().stream().toList())
                .isEqualTo(source.query().stream().toList());
    }

    static volatile boolean failedOnce;

    static boolean failOnce(Row row) {
        if (!row.getString(1).equals("000400") || TaskContext.get().attemptNumber() > 0) return true;
        failedOnce = true;
        throw new IllegalStateException("on purpose");
    }

    /** A seeded property: Spark alone, on a copy of the rows, is the judge. */
    @Test
    void pushDownChangesNoResult() {
        Table table = Sparks.create(account());
        Random random = new Random(1);
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < 150; i++) {
                Entity.Builder row = Entity.builder((String) pick("S", random), (String) pick("S", random) + i);
                VALUES.keySet().forEach(name -> row.set(name, random.nextInt(4) == 0 ? null : pick(name, random)));
                out.insert(row.build());
            }
        }
        Dataset<Row> pushing = Sparks.reader(account(), table.name())
                .option("numPartitions", 1)
                .load();
        Dataset<Row> plain = SPARK.createDataFrame(pushing.collectAsList(), pushing.schema());
        int pushed = 0;
        for (int i = 0; i < 120; i++) {
            Column condition = condition(random, 2);
            Dataset<Row> result = pushing.filter(condition).select("RowKey");
            assertThat(result.collectAsList())
                    .as("%s", condition)
                    .containsExactlyInAnyOrderElementsOf(
                            plain.filter(condition).select("RowKey").collectAsList());
            if (result.queryExecution().executedPlan().toString().contains(" where ")) pushed++;
        }
        assertThat(pushed).isBetween(40, 110);
    }

    static Object pick(String column, Random random) {
        return VALUES.get(column).get(random.nextInt(VALUES.get(column).size()));
    }

    static Column condition(Random random, int depth) {
        int shape = depth == 0 ? 9 : random.nextInt(8);
        if (shape == 0) return org.apache.spark.sql.functions.not(condition(random, depth - 1));
        if (shape == 1) return condition(random, depth - 1).or(condition(random, depth - 1));
        if (shape == 2) return condition(random, depth - 1).and(condition(random, depth - 1));
        String name =
                List.of("S", "I", "L", "D", "B", "T", "PartitionKey", "RowKey").get(random.nextInt(8));
        String kind = name.endsWith("Key") ? "S" : name;
        Column column = col(name);
        Column value = lit(pick(kind.matches("[ILD]") && random.nextInt(4) == 0 ? "I" : kind, random));
        return switch (random.nextInt(10)) {
            case 0 -> column.equalTo(value);
            case 1 -> column.notEqual(value);
            case 2 -> column.gt(value);
            case 3 -> column.geq(value);
            case 4 -> column.lt(value);
            case 5 -> column.leq(value);
            case 6 -> column.eqNullSafe(value);
            case 7 -> column.isin(pick(kind, random), pick(kind, random));
            case 8 -> kind.equals("S") ? column.startsWith(value) : column.isNotNull();
            default -> column.isNull();
        };
    }
}
