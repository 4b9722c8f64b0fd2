package dev.tablewalk;

import static dev.tablewalk.Fixtures.numbers;
import static dev.tablewalk.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PagingPropertiesTest {
    @Property(tries = 40, seed = "1")
    void everyRowArrivesOnceWhateverThePagesDo(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 60) int pageSize,
            @ForAll @IntRange(min = 1, max = 400) int limit,
            @ForAll boolean readAhead) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Query<Entity> query = PagingTest.seed(server, 300, 17)
                    .query()
                    .pageSize(pageSize)
                    .readAhead(readAhead)
                    .limit(limit);
            server.faults(Faults.seeded(seed).awkwardPaging().cutBodies(0.1).throttling(0.1));
            List<Integer> expected = range(1, Math.min(300, limit));
            assertThat(numbers(query)).isEqualTo(expected);
            assertThat(Contract.pageThrough(query, 45).stream().flatMap(List::stream))
                    .isEqualTo(expected);
        }
    }

    @Property(tries = 25, seed = "2")
    void aMergeIsSortedAndWholeWhateverThePagesDo(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 30) int pageSize) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Random random = new Random(seed);
            TreeSet<String> expected = new TreeSet<>();
            for (int i = 0; i < 150; i++) {
                String key = "%02d%d".formatted(random.nextInt(60), random.nextInt(5));
                server.put("rows", key.substring(2), key.substring(0, 2), Map.of("N", Integer.parseInt(key)));
                expected.add(key);
            }
            server.faults(Faults.seeded(seed).awkwardPaging().cutBodies(0.1));
            Query<Entity> query = Fixtures.connect(server)
                    .build()
                    .table("rows")
                    .query()
                    .pageSize(pageSize)
                    .mergePartitions(List.of("0", "1", "2", "3", "4", "5"), 3);
            assertThat(numbers(query))
                    .isEqualTo(expected.stream().map(Integer::valueOf).toList());
            assertThat(Contract.pageThrough(query, 40).stream().flatMap(List::stream))
                    .isEqualTo(numbers(query));
        }
    }
}
