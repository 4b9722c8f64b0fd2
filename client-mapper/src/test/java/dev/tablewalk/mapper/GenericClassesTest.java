package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import org.junit.jupiter.api.Test;

class GenericClassesTest {
    static class Root<K, V> {
        @PartitionKey
        K tenant;

        @RowKey
        String id = "r";

        V value;
    }

    static class Middle<Unused> extends Root<String, Long> {}

    @SuppressWarnings("rawtypes")
    static class BelowARawClass extends Middle {}

    @Test
    void aVariableThatIsBoundAboveARawClassIsResolved() {
        Entity row = Entity.builder("p", "r").set("Value", 5L).build();
        EntitySchema<BelowARawClass> schema = EntitySchema.of(BelowARawClass.class);
        assertThat(schema.toEntity(schema.fromEntity(row))).isEqualTo(row);
    }
}
