package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTimesTest {
    record Times(Instant at, OffsetDateTime local, ZoneId zone, Map<LocalDate, Year> byDay) {}

    record Row(
            @PartitionKey String p,
            @RowKey String r,
            @Json Times times,
            @Json ZoneId alone) {}

    final EntitySchema<Row> schema = EntitySchema.of(Row.class);

    @Test
    void keepTheirNanosecondsAndOffsets() {
        Row row = new Row(
                "p",
                "r",
                new Times(
                        Instant.ofEpochSecond(0, 1),
                        OffsetDateTime.parse("2024-02-29T10:00+09:00"),
                        ZoneId.of("Asia/Tokyo"),
                        Map.of(LocalDate.EPOCH, Year.of(999))),
                ZoneId.of("Europe/Oslo"));
        Entity stored = schema.toEntity(row);
        assertThat(stored.getString("Times"))
                .isEqualTo(
                        "{\"at\":\"1970-01-01T00:00:00.000000001Z\",\"local\":\"2024-02-29T10:00+09:00\",\"zone\":\"Asia/Tokyo\",\"byDay\":{\"1970-01-01\":\"999\"}}");
        assertThat(schema.fromEntity(stored)).isEqualTo(row);
    }

    @Test
    void anotherFormIsABadRow() {
        assertThatThrownBy(() -> schema.fromEntity(
                        Entity.builder("p", "r").set("Times", "{\"at\":5}").build()))
                .isInstanceOf(EntityDataException.class)
                .hasMessageContaining("ISO form");
    }
}
