package dev.tablewalk.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EntityTest {
    static Entity.Builder builder() {
        return Entity.builder("p", "r");
    }

    @Test
    void onlyLosslessWideningIsAllowed() {
        Entity row = builder().set("I", 1).set("L", 2L).build();
        assertThat(row.getLong("I")).isEqualTo(1);
        assertThat(row.find("I", double.class)).contains(1.0);
        assertThat(row.find("Absent", String.class)).isEmpty();
        assertThatThrownBy(() -> row.getDouble("L"))
                .isInstanceOf(EntityDataException.class)
                .hasMessage("Property \"L\" of row (\"p\", \"r\") holds Edm.Int64, but was read as Edm.Double");
        assertThatThrownBy(() -> row.getInt("L")).hasMessageContaining("Edm.Int32");
        assertThatThrownBy(() -> row.getInt("i")).hasMessageContaining("is absent");
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of("Long", "x".repeat(32_769)),
                Arguments.of("Bytes", new byte[65_537]),
                Arguments.of("cs(User-Agent)", "x"),
                Arguments.of("1st", 1),
                Arguments.of("Timestamp", Instant.EPOCH),
                Arguments.of("Old", Instant.parse("1600-12-31T23:59:59Z")),
                Arguments.of("Price", new BigDecimal("12345678901234567890")),
                Arguments.of("Day", LocalDate.EPOCH),
                Arguments.of("Tags", List.of()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refused")
    void aBadPropertyIsRefusedByName(String name, Object value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder().set(name, value))
                .withMessageContaining("\"" + name + "\"");
    }

    @Test
    void totalsAreLimited() {
        Entity.Builder wide = builder();
        for (int i = 0; i < 252; i++) wide.set("P" + i, i);
        assertThat(wide.build().names()).hasSize(252);
        assertThatThrownBy(() -> wide.set("Last", 1).build())
                .hasMessageContaining("253 properties")
                .hasMessageContaining("\"Last\"");
        Entity.Builder heavy = builder();
        for (int i = 0; i < 16; i++) heavy.set("P" + i, new byte[65_536]);
        assertThatThrownBy(heavy::build).hasMessageContaining("1 MiB");
    }

    @Test
    void whereTheKeyLimitIsUnsureTheServiceDecides() {
        assertThat(Entity.builder("k".repeat(1024), "").build().partitionKey()).hasSize(1024);
        assertThatThrownBy(() -> Entity.builder("k".repeat(1025), "")).hasMessageContaining("1025 characters");
        assertThatThrownBy(() -> Entity.builder("p", "\ud83d")).hasMessageContaining("surrogate");
    }

    @Test
    void entitiesDoNotChangeWithTheirBuilderOrTheirBytes() {
        byte[] bytes = {1};
        Entity.Builder builder = builder().set("A", bytes).set("B", 2);
        Entity first = builder.build();
        Entity second = builder.clear().set("A", 1).set("C", 3).set("A", 4).build();
        Entity third = builder.set("A", null).set("D", 5).build();
        bytes[0] = 9;
        first.getBytes("A")[0] = 9;
        first.toBuilder().remove("A").set("B", 0).build();
        assertThat(first)
                .isEqualTo(builder().set("B", 2).set("A", new byte[] {1}).build())
                .hasSameHashCodeAs(first.withAnyEtag());
        assertThat(second.properties()).isEqualTo(Map.of("A", 4, "C", 3));
        assertThat(third.properties()).isEqualTo(Map.of("C", 3, "D", 5));
    }

    @Test
    void instantsAreCutTo100Nanoseconds() {
        assertThat(builder()
                        .set("T", Instant.parse("1969-12-31T23:59:59.999999999Z"))
                        .build()
                        .getInstant("T"))
                .isEqualTo("1969-12-31T23:59:59.9999999Z");
    }
}
