package dev.tablewalk.transfer.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.EntityKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExternalSortTest {
    @Test
    void itSpillsThroughSeveralLevels() throws IOException {
        List<EntityKey> keys = new Random(1)
                .ints(700)
                .mapToObj(i -> new EntityKey("p" + i % 7, "" + i))
                .toList();
        List<EntityKey> sorted = new ArrayList<>();
        try (ExternalSort rows = new ExternalSort(500)) {
            keys.forEach(key -> rows.add(new ExternalSort.Row(key, "{}")));
            for (ExternalSort.Row row = rows.next(); row != null; row = rows.next()) sorted.add(row.key());
        }
        assertThat(sorted).isEqualTo(keys.stream().sorted().toList());
    }
}
