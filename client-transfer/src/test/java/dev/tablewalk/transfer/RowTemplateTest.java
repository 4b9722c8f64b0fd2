package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class RowTemplateTest extends JobTest {
    static final Instant TIME = Instant.parse("2024-02-29T13:05:00Z");
    static final UUID ID = new UUID(-5, 7);

    static Stream<Arguments> codecs() {
        return Stream.of(
                Arguments.of("pad10", 42L, Keys.padded(10).encode(42L)),
                Arguments.of("text", "a/b#営", Keys.text().encode("a/b#営")),
                Arguments.of("int32", -1, Keys.int32().encode(-1)),
                Arguments.of("int64", -1L, Keys.int64().encode(-1L)),
                Arguments.of("float64", -1.5, Keys.float64().encode(-1.5)),
                Arguments.of("uuid", ID, Keys.uuid().encode(ID)),
                Arguments.of("instant", TIME, Keys.instant().encode(TIME)),
                Arguments.of("reverseTicks", TIME, Keys.reverseTicks().encode(TIME)),
                Arguments.of("epochMillis", TIME, Keys.epochMillis().encode(TIME)),
                Arguments.of("date", TIME, Keys.date().encode(LocalDate.of(2024, 2, 29))),
                Arguments.of("padNumbers4", "order-7", "order-0007"));
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void keysEqualThoseOfTheCodecsFromATableAndFromText(String codec, Object value, String key) throws IOException {
        RowTemplate template = RowTemplate.none().rowKey("{V:" + codec + "}");
        source.insert(row("copied", "r", "V", value));
        CopyJob.of(source, target).template(template).run();
        importOf("in.csv", "V\n" + value + "\n")
                .template(template.partitionKey("imported"))
                .run();
        assertThat(target.query()).extracting(Entity::rowKey).containsExactly(key, key);
    }

    @Test
    void aCopyWritesNothingIfKeysCollide() {
        List.of(row("p", "7"), row("p", "07"), row("p", "8")).forEach(source::insert);
        assertRefused(
                CopyJob.of(source, target).template(RowTemplate.none().rowKey("{RowKey:padNumbers3}")),
                TransferReason.KEYS_COLLIDE,
                "007");
        assertThat(target.query()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(
            value = ImportMode.class,
            names = {"INSERT", "UPSERT", "MERGE"})
    void anImportRejectsTheLaterOfTwoRowsWithOneKey(ImportMode mode) throws IOException {
        ImportJob.Result result = importOf("in.csv", "id,Created At\n1,first\n2,other\n1,second\n")
                .mode(mode)
                .template(
                        RowTemplate.none().partitionKey("p").rowKey("{id:pad3}").rename("Created At", "created"))
                .run();
        assertThat(result.exampleReject()).get().asString().contains("line 4");
        assertThat(target.query())
                .containsExactly(
                        row("p", "001", "id", "1", "created", "first"), row("p", "002", "id", "2", "created", "other"));
    }

    @Test
    void eachRefusalPointsAtTheTemplate() throws IOException {
        assertRefused(importOf("in.csv", "id,name\n1,a\n"), TransferReason.NO_KEYS, "RowTemplate");
        assertRefused(
                importOf("in.csv", "PartitionKey,RowKey,Created At\np,r,x\n"),
                TransferReason.BAD_NAME,
                "Created At",
                "RowTemplate.rename");
        ImportJob numeric = importOf("in.jsonl", "{\"PartitionKey\":\"p\",\"RowKey\":7}\n");
        assertThat(numeric.run().exampleReject()).get().asString().contains("{RowKey:pad10}");
        numeric.template(RowTemplate.none().rowKey("{RowKey:pad2}")).run();
        assertThat(target.query()).containsExactly(row("p", "07"));
    }
}
