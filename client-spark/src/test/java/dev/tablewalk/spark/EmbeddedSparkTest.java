package dev.tablewalk.spark;

import static dev.tablewalk.spark.Sparks.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.PortalAddresses;
import dev.tablewalk.support.Project;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.RecordedRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedSparkTest extends SparkContract {
    final EmbeddedTableService server = EmbeddedTableService.start();

    @Override
    String account() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void onePartitionIsReadInPiecesAndSampledAllOver() {
        for (int i = 0; i < 40_000; i++) {
            server.put("rows", "p", "%08d".formatted(i), i < 30_000 ? Map.of("Early", i) : Map.of("Late", (long) i));
        }
        server.faults(Faults.seeded(1).awkwardPaging());
        Dataset<Row> rows =
                Sparks.reader(account(), "rows").option("numPartitions", 5).load();
        assertThat(rows.schema().simpleString())
                .isEqualTo("struct<PartitionKey:string,RowKey:string,Timestamp:timestamp,Early:int,Late:bigint>");
        assertThat(rows.rdd().getNumPartitions()).isEqualTo(5);
        assertThat(rows.count()).isEqualTo(40_000);

        server.faults(Faults.none());
        long before = server.requestCount();
        Dataset<Row> few = rows.where("PartitionKey = 'p' and RowKey >= '00000100'")
                .select("Early")
                .limit(3);
        assertThat(few.collectAsList()).extracting(row -> row.get(0)).containsExactly(100, 101, 102);
        assertThat(server.requestCount() - before).isEqualTo(1);
        assertThat(few.queryExecution().executedPlan().toString()).contains("[Early#", "Tablewalk RANGE of rows");

        server.faults(Faults.none().unsorted());
        Dataset<Row> unsorted =
                Sparks.reader(account(), "rows").option("unsorted", true).load();
        assertThat(List.of((long) unsorted.rdd().getNumPartitions(), unsorted.count()))
                .containsExactly(1L, 40_000L);
    }

    @Test
    void aValueOfAnotherTypeNeverTurnsNullSilently() {
        server.put("rows", "p", "bad", Map.of("N", "five"));
        for (String key : List.of("good", "too")) server.put("rows", "p", key, Map.of("N", 5));
        assertThatThrownBy(() -> Sparks.reader(account(), "rows").load().collectAsList())
                .hasMessageContaining(
                        "Column N of row (\"p\", \"bad\") holds Edm.String, but the schema says Edm.Int32");
        Dataset<Row> lenient = Sparks.reader(account(), "rows")
                .option("columnNameOfCorruptRecord", "_bad")
                .load();
        assertThat(lenient.where("_bad is not null").select("_bad").collectAsList())
                .singleElement()
                .asString()
                .contains("\"N\":\"five\"");
        assertThatThrownBy(() -> Sparks.reader(account(), "rows")
                        .schema("N decimal(5,2)")
                        .load()
                        .collectAsList())
                .hasMessageContaining("cannot hold");
    }

    @ParameterizedTest
    @CsvSource({
        "true,extended,connectionString",
        "false,formatted,connectionString",
        "false,extended,secretConnectionString"
    })
    void secretsStayOutOfPlansAndOfWhatTheUiIsTold(boolean active, String explainMode, String option) throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        SparkListener listener = new SparkListener() {
            @Override
            public void onOtherEvent(SparkListenerEvent event) {
                events.add(org.apache.spark.util.JsonProtocol.sparkEventToJsonString(event));
            }
        };
        server.put("rows", "p", "r", Map.of());
        SparkSession fresh = SPARK.newSession();
        fresh.conf().set("spark.sql.ui.explainMode", explainMode);
        SparkSession.setActiveSession(active ? fresh : SPARK);
        SPARK.sparkContext().addSparkListener(listener);
        fresh.sql("select 'q' PartitionKey, 'r' RowKey")
                .write()
                .format("tablewalk")
                .mode("append")
                .option(option, account())
                .option("table", "rows")
                .save();
        SparkSession.setActiveSession(SPARK);
        Dataset<Row> rows = fresh.read()
                .format("tablewalk")
                .option("CONNECTIONSTRING", account())
                .option("table", "rows")
                .load();
        assertThat(rows.count()).isEqualTo(2);
        SPARK.sparkContext().listenerBus().waitUntilEmpty();
        SPARK.sparkContext().removeSparkListener(listener);
        assertThat(events + rows.queryExecution().toString())
                .contains("AppendData", "Tablewalk")
                .doesNotContain("Eby8");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theExampleRunsOnSeparateExecutors(@TempDir Path home) throws Exception {
        Table source = Sparks.create(account());
        Sparks.load(source, 5000);
        Files.createDirectory(home.resolve("jars"));
        List<String> options = new ArrayList<>(List.of(
                "-Dspark.master=local-cluster[2,1,1024]",
                "-Dspark.executor.extraClassPath=" + System.getProperty("java.class.path")));
        Sparks.LOOPBACK.forEach((name, value) -> options.add("-D" + name + "=" + value));
        ProcessBuilder command = Jvm.command(
                options,
                ParquetRoundTrip.class,
                source.name(),
                home.resolve("parquet").toString(),
                "target");
        command.environment()
                .putAll(Map.of(
                        "AZURE_STORAGE_CONNECTION_STRING",
                        account(),
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13"));
        Jvm.Result result = Jvm.run(command.directory(home.toFile()));
        assertThat(result.out()).as(result.err()).contains("0 rows differ; 2 executors");
    }

    @Test
    void sparkReadsAnExportToParquetAsItIs() {
        Dataset<Row> rows = Sparks.SPARK
                .read()
                .parquet(Project.root().resolve("golden/1.2.0/export.parquet").toString());
        Dataset<Row> some = rows.where("RowKey = 'r0'").select("C4_4", "C7_7", "C9_9", "C15_15", "C17_17", "C18_18");
        assertThat(List.of(some.dtypes()))
                .map(type -> type._2)
                .containsExactly("IntegerType", "LongType", "DoubleType", "StringType", "BinaryType", "TimestampType");
        assertThat(some.selectExpr("C7_7", "unix_seconds(C18_18)").first().mkString(" "))
                .isEqualTo(Long.MAX_VALUE + " "
                        + Instant.parse("1601-01-01T00:00:00Z").getEpochSecond());
        assertThat(rows.collectAsList()).hasSize(3);
    }

    @Test
    void aFrameKeepsTheColumnsThatItLacksUnlessToldToReplace() {
        for (String key : List.of("set", "null")) server.put("rows", "p", key, Map.of("Own", 0, "Other", 0));
        Dataset<Row> frame = Sparks.SPARK.sql(
                "select * from values ('p', 'set', 1), ('p', 'null', null), ('p', 'new', null) t(PartitionKey, RowKey, Own)");
        Table table = TableService.fromConnectionString(account()).table("rows");
        Supplier<DataFrameWriter<Row>> writer = () -> frame.write()
                .format("tablewalk")
                .mode("append")
                .option("connectionString", account())
                .option("table", "rows");
        writer.get().save();
        assertThat(table.query().map(Entity::properties))
                .containsExactly(Map.of(), Map.of("Other", 0), Map.of("Own", 1, "Other", 0));
        writer.get().option("replaceRows", true).save();
        assertThat(table.query().map(Entity::properties)).containsExactly(Map.of(), Map.of(), Map.of("Own", 1));
    }

    @Test
    void anAddressFromThePortalThatCannotWorkSaysWhatToChange() {
        PortalAddresses.REFUSED.forEach((pasted, advice) -> assertThatThrownBy(() -> Sparks.SPARK
                        .read()
                        .format("tablewalk")
                        .option("connectionString", pasted)
                        .option("table", "rows")
                        .load())
                .hasMessageContaining(advice));
    }

    @Test
    void aListOfPartitionsReadsJustThose() {
        for (int i = 0; i < 1000; i++) server.put("rows", "p" + i, "r", Map.of());
        Dataset<Row> frame = Sparks.SPARK
                .read()
                .format("tablewalk")
                .schema("PartitionKey string, RowKey string")
                .option("connectionString", account())
                .option("table", "rows")
                .load();
        Object[] keys = IntStream.range(0, 10_000).mapToObj(i -> "p" + 100 * i).toArray();
        server.clearRequests();
        assertThat(frame.where(frame.col("PartitionKey").isin(keys)).count()).isEqualTo(10);
        assertThat(server.requests())
                .filteredOn(request -> !request.filter().isEmpty())
                .hasSize(10_000)
                .noneMatch(RecordedRequest::isTableScan);
    }

    @Test
    void aNullSuspendsTheIndexOnItsColumn() {
        server.put("rows", "p", "r", Map.of("Age", 30));
        Table records = TableService.fromConnectionString(account()).table("rowsTablewalkIndex");
        records.create();
        records.upsert(IndexRecord.of("//", "byAge", "index", List.of("Age"))
                .in(IndexRecord.State.READY)
                .row());
        Sparks.SPARK
                .sql("select 'p' PartitionKey, 'r' RowKey, cast(null as int) Age")
                .write()
                .format("tablewalk")
                .mode("append")
                .option("connectionString", account())
                .option("table", "rows")
                .save();
        assertThat(records.query().map(row -> row.getString("State"))).containsExactly("SUSPENDED");
    }
}
