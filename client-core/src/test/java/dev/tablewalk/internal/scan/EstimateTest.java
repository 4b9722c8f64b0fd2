package dev.tablewalk.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.support.KeyShape;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EstimateTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 100, 101, 2000})
    void aSmallTableIsCounted(int rows) {
        PiecePlanner.Size size =
                SortedKeys.of(KeyShape.MID_SIZED_PARTITIONS, rows, 1).estimate();
        assertThat(size).isEqualTo(new PiecePlanner.Size(rows, rows, true));
    }

    @Test
    void theRangeHoldsTheCountOnMostShapes() {
        int rows = Integer.getInteger("estimate.rows", 100_000);
        List<KeyShape> missed = new ArrayList<>();
        for (KeyShape shape : KeyShape.values()) {
            PiecePlanner.Size size =
                    SortedKeys.of(shape, rows, Long.getLong("estimate.seed", 1)).estimate();
            SortedKeys.forget();
            System.out.printf(
                    "%s: %.2f to %.2f of the truth%n",
                    shape, (double) size.least() / rows, (double) size.most() / rows);
            if (size.least() > rows || size.most() < rows) missed.add(shape);
            if (shape == KeyShape.GUID_PARTITIONS) assertThat(size.most()).isLessThan(5 * size.least());
        }
        assertThat(missed).hasSizeLessThanOrEqualTo(2);
    }
}
