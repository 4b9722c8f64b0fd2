package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.model.Filter;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OpenColumnsTest extends MappedFixture {
    @Stamped
    record Item(
            @PartitionKey String p,
            @RowKey String id,
            String name,
            Map<String, Object> others,
            @ETag String etag) {
        Item with(Map<String, Object> changed) {
            return new Item(p, id, name, changed, etag);
        }
    }

    static final Map<String, Object> OTHERS = Map.of(
            "Small", 1, "Big", 1L, "Real", 1.0, "Text", "1", "Flag", true, "At", Instant.EPOCH, "Id", new UUID(1, 2));

    MappedTable<Item> items;

    @BeforeEach
    void seed() {
        items = mapped(Item.class);
        items.insert(new Item("p", "1", "a", OTHERS, null));
    }

    Item read() {
        return items.get("p", "1").orElseThrow();
    }

    @Test
    void theMapHoldsWhatTheClassDoesNotNameWithItsTypes() {
        assertThat(read().others()).isEqualTo(OTHERS);
        items.overwrite(read());
        assertThat(stored("1")).containsAllEntriesOf(OTHERS).hasSize(OTHERS.size() + 2);
    }

    @Test
    void onlyAWriterThatReadAPropertyRemovesItByLeavingItOut() {
        items.upsert(new Item("p", "1", "b", Map.of("New", 2), null));
        items.replace(read().with(null));
        assertThat(read().others()).containsAllEntriesOf(OTHERS).containsEntry("New", 2);

        items.upsert(new Item("p", "1", "b", Collections.singletonMap("Small", null), null));
        assertThat(read().others()).doesNotContainKey("Small").containsKey("Big");
        items.replace(read().with(Map.of("Big", 2L, "Flag", true)));
        assertThat(read().others()).isEqualTo(Map.of("Big", 2L, "Flag", true));
        items.update("p", "1", old -> old.with(Map.of()));
        assertThat(stored("1")).containsOnlyKeys("Name", "TablewalkStamps");
    }

    @Test
    void whatCannotBeAPropertyIsRefused() {
        for (Map<String, Object> bad : List.<Map<String, Object>>of(
                Map.of("Name", "x"),
                Map.of("TablewalkCopies", "x"),
                Map.of("RowKey", "x"),
                Map.of("a b", 1),
                Map.of("List", List.of()))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> items.upsert(read().with(bad)))
                    .withMessageContaining("Item.others");
        }
    }

    @Test
    void itsPropertiesCanBeFilteredAndSelectedAndASlipInOneStopsADelete() {
        assertThat(items.query().where(Filter.eq("Flag", true)).select("Big").map(Item::others))
                .containsExactly(Map.of("Big", 1L));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> items.deleteAll(
                        items.query().where(Filter.not(Filter.eq("flag", true))).scan()))
                .withMessageContaining("Did you mean Flag?");
        assertThat(items.query().count()).isOne();
    }
}
