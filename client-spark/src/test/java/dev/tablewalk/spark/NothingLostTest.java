package dev.tablewalk.spark;

import static dev.tablewalk.spark.Sparks.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.MixedTypes;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The places where Spark's model and the service's differ, and a value could change without a word. */
class NothingLostTest {
    final EmbeddedTableService server = EmbeddedTableService.start();
    final TableService service = TableService.fromConnectionString(server.connectionString());

    @AfterEach
    void stop() {
        service.close();
        server.close();
    }

    DataFrameReader reader() {
        return Sparks.reader(server.connectionString(), "rows");
    }

    DataFrameWriter<Row> writer(Dataset<Row> rows) {
        return rows.write()
                .format("tablewalk")
                .mode("append")
                .option("connectionString", server.connectionString())
                .option("table", "copy")
                .option("createTable", true);
    }

    @Test
    void anAbsentPropertyIsNullWhateverTheSchemaSays() {
        server.put("rows", "p", "r", Map.of());
        Dataset<Row> rows = reader().schema("RowKey string, N int not null, S string not null")
                .load();
        assertThat(rows.where("N is null").collectAsList()).hasToString("[[r,null,null]]");
    }

    @Test
    void aPropertyThatTheSampleMissed() {
        for (int i = 0; i < 50; i++) {
            server.put("rows", "p", "%02d".formatted(i), i == 40 ? Map.of("N", i, "Rare", "x") : Map.of("N", i));
        }
        Dataset<Row> rows = reader().option("sampleSize", 10).load();
        assertThatThrownBy(rows.drop("Timestamp")::collectAsList)
                .hasMessageContaining("Column Rare of row (\"p\", \"40\") was not in the sample");
        assertThat(rows.select("N").collectAsList()).hasSize(50);
        assertThat(reader().option("sampleSize", 10)
                        .option("columnNameOfCorruptRecord", "_bad")
                        .load()
                        .where("_bad is not null")
                        .count())
                .isEqualTo(1);

        writer(reader().option("sampleSize", 10)
                        .option("ignoreUnknownProperties", true)
                        .load())
                .save();
        assertThat(ParquetRoundTrip.differences(server.connectionString(), "rows", "copy"))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyValueOfAnotherTypeIsReportedWhateverTheServiceMakesOfIt(boolean loose) {
        List<Object> values = List.of(3, 3L, 3.0, "3");
        List<String> types = List.of("int", "long", "double", "string");
        if (loose) server.faults(Faults.none().looseComparisons());
        for (int column = 0; column < types.size(); column++) {
            Dataset<Row> rows = null;
            for (Object misfit : values) {
                server.put("rows", "p", "r", Map.of("N", misfit));
                if (rows == null) {
                    rows = reader().schema("N " + types.get(column))
                            .option("partitions", 1)
                            .load()
                            .where(column == 2 ? "N = 5" : "N > '5'");
                }
                if (misfit.equals(values.get(column))) {
                    assertThat(rows.collectAsList()).isEmpty();
                } else {
                    assertThatThrownBy(rows::collectAsList).hasMessageContaining("Column N of row");
                }
            }
        }
    }

    @Test
    void randomFiltersOnMixedTypesAgreeWithSparksOwnEvaluation() {
        MixedTypes random = new MixedTypes(1);
        for (int i = 0; i < 400; i++) server.put("rows", "p", "r" + i, random.row("I", "L", "D", "S"));
        Supplier<DataFrameReader> lenient =
                () -> reader().schema("RowKey string, I int, L long, D double, S string, _bad string")
                        .option("columnNameOfCorruptRecord", "_bad")
                        .option("partitions", 1);
        Map<String, List<Object>> literals = Map.of(
                "I", List.of(0, 5, 6), "L", List.of(5L, 7L, 1L << 53), "D", List.of(5.0, 5.5), "S", List.of("5", "a"));
        for (int round = 0; round < 20; round++) {
            String sql = random.condition(
                            1 + round % 2, List.of("I", "L", "D", "S"), name -> random.pick(literals.get(name)))
                    .odata()
                    .replace(" eq ", " = ")
                    .replace(" ne ", " != ")
                    .replace(" gt ", " > ")
                    .replace(" ge ", " >= ")
                    .replace(" lt ", " < ")
                    .replace(" le ", " <= ");
            List<Row> expected = lenient.get()
                    .option("pushValueFilters", false)
                    .load()
                    .where(sql)
                    .select("RowKey")
                    .collectAsList();
            for (Faults rule : List.of(Faults.none(), Faults.none().looseComparisons())) {
                server.faults(rule);
                assertThat(lenient.get().load().where(sql).select("RowKey").collectAsList())
                        .as(sql)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void aPushedFilterHidesNoValueOfAnotherType() {
        server.put("rows", "p", "a", Map.of("P", 1.5));
        server.put("rows", "p", "b", Map.of("P", 3));
        for (String condition : List.of("P < 10", "P = 3", "P in (3, 4)")) {
            Dataset<Row> rows = reader().schema("P double").load().where(condition);
            assertThat(rows.queryExecution().executedPlan().toString()).contains("not (P ");
            assertThatThrownBy(rows::count).hasMessageContaining("Column P of row (\"p\", \"b\") holds Edm.Int32");
        }
        assertThat(reader().schema("P double")
                        .option("pushValueFilters", false)
                        .load()
                        .where("P < 10")
                        .queryExecution()
                        .executedPlan()
                        .toString())
                .doesNotContain(" where ");
    }

    @Test
    void aCorruptRecordIsNotWrittenBack() {
        server.put("rows", "p", "a", Map.of("N", 1));
        server.put("rows", "p", "b", Map.of("N", "two"));
        Dataset<Row> rows = reader().schema(
                        "PartitionKey string, RowKey string, Timestamp timestamp, N int, _bad string")
                .option("columnNameOfCorruptRecord", "_bad")
                .load();
        writer(rows.where("_bad is null")).save();
        assertThatThrownBy(writer(rows)::save).hasStackTraceContaining("it is a corrupt record");
        assertThat(service.table("copy").query())
                .containsExactly(Entity.builder("p", "a").set("N", 1).build());
    }

    @ParameterizedTest
    @CsvSource({"rowKey string,RowKey", "n int,N"})
    void aColumnInAnotherLetterCase(String schema, String stored) {
        server.put("rows", "p", "r", Map.of("N", 1));
        assertThatThrownBy(reader().schema(schema).load()::collectAsList)
                .hasMessageContaining("the table has " + stored);
    }

    @Test
    void halfASurrogatePair() {
        Table table = service.table("rows");
        table.create();
        table.insert(Entity.builder("p", "r").set("S", "a\ud83d").build());
        assertThatThrownBy(reader().load()::collectAsList).hasMessageContaining("half a surrogate pair");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "cast(X'E9' as string) RowKey|RowKey with the bytes e9",
                "'r' RowKey, cast(X'E9' as string) S|not valid UTF-8",
                "'r' RowKey, 1 a, 2 a|Two columns are named a",
                "'r' RowKey, now() Timestamp|sets Timestamp itself"
            })
    void aWriteThatWouldChangeOrDropAValue(String columns, String message) {
        assertThatThrownBy(writer(SPARK.sql("select 'p' PartitionKey, " + columns))::save)
                .hasStackTraceContaining(message);
    }

    @Test
    void guidsByName() {
        UUID id = new UUID(1, 2);
        server.put("rows", "p", "r", Map.of("G", id));
        String schema = "PartitionKey string, RowKey string, G string";
        assertThatThrownBy(reader().schema(schema).load()::collectAsList).hasMessageContaining("guidColumns");
        Dataset<Row> rows = reader().schema(schema).option("guidColumns", "G").load();
        writer(rows.selectExpr("PartitionKey", "RowKey", "upper(G) G"))
                .option("guidColumns", "G")
                .save();
        assertThat(service.table("copy").get("p", "r").orElseThrow().getUuid("G"))
                .isEqualTo(id);
    }

    @Test
    void aMisspeltOption() {
        assertThatThrownBy(reader().option("connection_string", "secret")::load)
                .hasMessage("There is no option connection_string; did you mean connectionString?");
        assertThatThrownBy(reader().option("maxRowPerSecond", 5)::load).hasMessageContaining("maxRowsPerSecond");
    }
}
