package dev.tablewalk.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.ResultColumn;
import dev.tablewalk.support.Golden;
import dev.tablewalk.transfer.ExportJob;
import dev.tablewalk.transfer.ImportJob;
import dev.tablewalk.transfer.ImportMode;
import dev.tablewalk.transfer.ReadOptions;
import dev.tablewalk.transfer.RowTemplate;
import dev.tablewalk.transfer.TransferException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ParquetTest extends SqlFixture {
    static final List<Object> VALUES = List.of(
            "",
            "+4420",
            "7",
            "\0😀",
            0,
            Integer.MIN_VALUE,
            7L,
            Long.MAX_VALUE,
            1L << 53,
            0.1,
            2.0,
            1e300,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            true,
            new UUID(-1, 1),
            new byte[0],
            new byte[] {0, -1},
            Instant.parse("1601-01-01T00:00:00Z"),
            Instant.parse("1969-12-31T23:59:59.9999999Z"),
            Instant.parse("9999-12-31T23:59:59.9999999Z"));

    /** A column for each pair of values, so that every way of sharing a column is met. */
    Table pairs() {
        for (int row = 0; row < 3; row++) {
            Map<String, Object> values = new HashMap<>();
            for (int i = 0; i < VALUES.size() && row < 2; i++) {
                for (int j = i; j < VALUES.size(); j++) values.put("C" + i + "_" + j, VALUES.get(row == 0 ? i : j));
            }
            values.putAll(Map.of("Name", "upper", "name", row, "timestamp", "own"));
            server.put("pairs", row == 0 ? "" : "+4420", "r" + row, values);
        }
        return service.table("pairs");
    }

    void assertEqualToPairs(List<Entity> rows) {
        List<Entity> expected = pairs().query().stream().toList();
        assertThat(rows)
                .map(Entity::key)
                .isEqualTo(expected.stream().map(Entity::key).toList());
        for (int i = 0; i < rows.size(); i++) {
            assertThat(rows.get(i).properties())
                    .containsExactlyInAnyOrderEntriesOf(expected.get(i).properties());
        }
    }

    List<Entity> imported(ImportJob job) {
        assertThat(job.createTable(true)
                        .rejects(folder.resolve("rejects.csv"))
                        .listener(listener)
                        .run()
                        .exampleReject())
                .isEmpty();
        return service.table("back").query().stream().toList();
    }

    ImportJob importOf(Path file) {
        return ImportJob.of(file, service.table("back"));
    }

    /** As another tool would write it. */
    Path foreign(String select) {
        Path file = folder.resolve("foreign.parquet");
        try (Database database = new Database(Database.USUAL_MEMORY, () -> false)) {
            database.execute("COPY (" + select + ") TO " + Database.text(file.toString()));
        }
        return file;
    }

    @Test
    void everyValueComesBackWithItsType() throws IOException {
        Path file = Files.createDirectory(folder.resolve("year=2024")).resolve("it's [1]*.parquet");
        assertThat(ExportJob.of(pairs(), file).run().rows()).isEqualTo(3);
        assertEqualToPairs(imported(importOf(file)));
        assertThat(file.getParent().toFile().list()).hasSize(1);
    }

    @Test
    void whatAReleaseWroteComesBack() throws Exception {
        for (Path file :
                Golden.all("export.parquet", path -> ExportJob.of(pairs(), path).run())) {
            assertEqualToPairs(imported(importOf(file).mode(ImportMode.UPSERT)));
        }
    }

    @Test
    void theColumnsAreTypedAndHaveNoCopies() {
        server.put(
                "plain",
                "p",
                "r",
                Map.of(
                        "I",
                        1,
                        "L",
                        1L,
                        "D",
                        1.0,
                        "T",
                        Instant.EPOCH,
                        "Fine",
                        Instant.EPOCH.plusNanos(100),
                        "G",
                        new UUID(0, 0)));
        server.put("plain", "p", "~copy!byI!1!r", Map.of("I", 1));
        Path file = folder.resolve("plain.parquet");
        assertThat(ExportJob.of(service.table("plain"), file).run().rows()).isEqualTo(1);
        try (Database database = new Database(Database.USUAL_MEMORY, () -> false)) {
            assertThat(ResultColumn.of(database, "FROM " + Database.text(file.toString())))
                    .map(column -> column.name() + " " + column.type())
                    .contains(
                            "I INTEGER",
                            "L BIGINT",
                            "D DOUBLE",
                            "T TIMESTAMP WITH TIME ZONE",
                            "Fine@nanos INTEGER",
                            "G VARCHAR",
                            "G@type VARCHAR")
                    .doesNotContain("T@nanos INTEGER");
        }
    }

    @Test
    void anEmptyTableGivesAFileThatImportsFromAPipe() throws IOException {
        service.table("empty").create();
        Path file = folder.resolve("empty.parquet");
        ExportJob.of(service.table("empty"), file).run();
        assertThat(imported(ImportJob.of(new ByteArrayInputStream(Files.readAllBytes(file)), service.table("back"))))
                .isEmpty();
    }

    @Test
    void aFailedExportLeavesTheOldFileAndNothingElse() throws IOException {
        server.put("broken", "p", "r", Map.of("S", "\ud83d"));
        Path file = Files.writeString(folder.resolve("out.parquet"), "old");
        ExportJob job = ExportJob.of(service.table("broken"), file);
        assertThatThrownBy(job::run).hasMessageContaining("exists");
        assertThatThrownBy(job.overwrite(true)::run)
                .isInstanceOf(TransferException.class)
                .hasMessageContaining("S of row")
                .hasMessageContaining("JSON Lines");
        assertThatThrownBy(() -> job.checkpoint(folder.resolve("c"))).hasMessageContaining("no checkpoint");
        assertThat(folder.toFile().list()).containsExactly("out.parquet");
        assertThat(file).hasContent("old");
    }

    @Test
    void anotherToolsFileImportsWithATemplate() {
        Path file = foreign("""
                select 7::smallint id, 19.99 price, 12345678901234567890.5 wide, 4000000000::uinteger u, date '2024-02-29' "day", timestamp '2024-03-10 02:30:00' "Created At",
                [1, 2] tags, null::varchar gone, 'NULL' note, '12' digits
                """);
        ImportJob job = importOf(file)
                .readOptions(ReadOptions.defaults().nullText("NULL").columnType("digits", EdmType.INT32));
        assertThatThrownBy(job::run)
                .hasMessageContaining("no column \"PartitionKey\"")
                .hasMessageContaining("RowTemplate");
        RowTemplate keys = RowTemplate.none().partitionKey("{day:yearMonth}").rowKey("{id:pad4}");
        assertThatThrownBy(job.template(keys)::run)
                .hasMessageContaining("Created At")
                .hasMessageContaining("rename");
        assertThat(imported(job.template(keys.rename("Created At", "created"))))
                .containsExactly(Entity.builder(Keys.yearMonth().encode(YearMonth.of(2024, 2)), "0007")
                        .set("id", 7)
                        .set("price", 19.99)
                        .set("wide", "12345678901234567890.5")
                        .set("u", 4_000_000_000L)
                        .set("day", Instant.parse("2024-02-29T00:00:00Z"))
                        .set("created", Instant.parse("2024-03-10T02:30:00Z"))
                        .set("tags", "[1,2]")
                        .set("digits", 12)
                        .build());
        assertThat(notices)
                .anyMatch(notice -> notice.contains("wide is imported as a String"))
                .anyMatch(notice -> notice.contains("UTC"));
    }

    @Test
    void anotherToolsColumnKeepsItsName() {
        assertThatThrownBy(importOf(foreign("select 'p' PartitionKey, 'r' RowKey, 1 \"price@2024\""))::run)
                .hasMessageContaining("price@2024");
    }

    @Test
    void aValueThatNoRowCanHoldIsRejected() {
        Path file = foreign(
                "select 'p' PartitionKey, i::varchar RowKey, t from (values (1, timestamptz '1500-01-01'), (2, timestamptz 'infinity'), (3, timestamptz '2024-01-01')) v(i, t)");
        ImportJob.Result result = importOf(file)
                .createTable(true)
                .rejects(folder.resolve("rejects.csv"))
                .run();
        assertThat(List.of(result.written(), result.rejected())).containsExactly(1L, 2L);
    }

    @Test
    void aDamagedFileIsNeverTakenForAShorterOne() throws IOException {
        Path file = foreign("select 'p' PartitionKey, md5(i::varchar) RowKey from range(130000) r(i)");
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        assertThatThrownBy(importOf(file)::run)
                .isInstanceOf(TransferException.class)
                .hasMessageContaining("damaged");
        Arrays.fill(bytes, bytes.length * 9 / 10, bytes.length * 99 / 100, (byte) -1);
        Files.write(file, bytes);
        assertThatThrownBy(ImportJob.dryRun(file).rejects(folder.resolve("rejects.csv"))::run)
                .isInstanceOf(TransferException.class)
                .hasMessageContaining("damaged");
    }
}
