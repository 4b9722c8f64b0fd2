package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Filter;
import dev.tablewalk.support.MixedTypes;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mapped filters mean the same whatever the service does with a literal of another type. */
class MixedTypesTest {
    record Stock(
            @PartitionKey String shop,
            @RowKey String id,
            @Default("0") long qty,
            Double price) {}

    sealed interface Pet {}

    @Kind("cat")
    record Cat(
            @PartitionKey String home,
            @RowKey String id,
            @Default("9") int lives) implements Pet {}

    @Kind("dog")
    record Dog(@PartitionKey String home, @RowKey String id) implements Pet {}

    static Table table(EmbeddedTableService server) {
        return TableService.fromConnectionString(server.connectionString()).table("rows");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aFilterFindsExactlyTheObjectsThatMeetIt(long seed) {
        MixedTypes random = new MixedTypes(seed);
        List<Object> whole = MixedTypes.NUMBERS.stream()
                .filter(number -> !(number instanceof Double))
                .toList();
        List<Object> prices = List.of(0, 5, 5.5, -5.5, 0.25, 5.0);
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            for (int i = 0; i < 200; i++) server.put("rows", "s", "r" + i, random.row("Qty", "Price"));
            Query<Stock> stock = MappedTable.of(table(server), Stock.class)
                    .onBadRow((row, problem) -> {})
                    .query();
            List<Stock> all = stock.stream().toList();
            assertThat(all).hasSizeGreaterThan(30);
            for (int round = 0; round < 100; round++) {
                MixedTypes.Condition condition = random.condition(
                        round % 3, List.of("qty", "price"), name -> random.pick(name.equals("qty") ? whole : prices));
                List<Stock> expected = all.stream()
                        .filter(item -> condition
                                .meaning()
                                .test(
                                        item.price == null
                                                ? Map.of("qty", item.qty)
                                                : Map.of("qty", item.qty, "price", item.price)))
                        .toList();
                for (Faults rule : List.of(Faults.none(), Faults.none().looseComparisons())) {
                    server.faults(rule);
                    assertThat(stock.where(Filter.parse(condition.odata())).stream()
                                    .toList())
                            .as(condition.odata())
                            .isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void aFieldOfOneKindFindsOnlyThatKind() {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            MappedTable<Pet> pets = MappedTable.of(table(server), Pet.class);
            pets.create();
            pets.insert(new Cat("h", "a", 9));
            pets.insert(new Dog("h", "b"));
            assertThat(pets.query().where(Filter.eq("lives", 9))).containsExactly(new Cat("h", "a", 9));
            assertThat(pets.query().where(Filter.gt("lives", 1)).count()).isOne();
        }
    }
}
