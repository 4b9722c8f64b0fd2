package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.mapper.internal.convert.IndexValues;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexValuesTest {
    final Random random = new Random(1);

    <V> void assertSortsAs(Class<V> type, Comparator<V> order, Supplier<V> values) {
        Function<Object, String> speller =
                IndexValues.of(type, null, TypeRules.NONE).speller();
        for (int i = 0; i < 5000; i++) {
            V one = values.get();
            V other = values.get();
            // In a key, a separator follows each.
            assertThat(Integer.signum((speller.apply(one) + "!").compareTo(speller.apply(other) + "!")))
                    .as("%s and %s", one, other)
                    .isEqualTo(Integer.signum(order.compare(one, other)));
            assertThat(speller.apply(one)).matches("[\"-~]*").doesNotContain("/", "\\", "#", "?");
        }
    }

    @Test
    void spellingsSortAsTheirValuesDo() {
        String letters = " !\"#./?\\az~\u007f\u009f\u00a0営\ud83d\uffff\0";
        assertSortsAs(
                String.class,
                Comparator.naturalOrder(),
                () -> random.ints(random.nextInt(4), 0, letters.length())
                        .mapToObj(i -> "" + letters.charAt(i))
                        .collect(Collectors.joining()));
        assertSortsAs(
                BigDecimal.class,
                Comparator.naturalOrder(),
                () -> BigDecimal.valueOf(random.nextInt(250) - 125, random.nextInt(5) - 2));
        assertSortsAs(Long.class, Comparator.naturalOrder(), () -> random.nextLong() >> random.nextInt(64));
        assertSortsAs(
                Double.class,
                Comparator.comparing(value -> value + 0.0),
                () -> random.nextInt(9) == 0
                        ? List.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -0.0, 0.0, Double.MIN_VALUE)
                                .get(random.nextInt(5))
                        : Double.longBitsToDouble(random.nextLong()));
        assertSortsAs(
                Instant.class,
                Comparator.naturalOrder(),
                () -> Instant.ofEpochSecond(random.nextInt(5) - 2, 100L * random.nextInt(3)));
        assertSortsAs(
                LocalTime.class,
                Comparator.naturalOrder(),
                () -> LocalTime.of(9, random.nextInt(2), random.nextInt(2)));
    }

    @Test
    void aWidenedNumberKeepsItsSpelling() {
        assertThat(Stream.of((short) -70, -70, -70L, -70.0, new BigDecimal("-70.00"))
                        .map(number -> IndexValues.of(number.getClass(), null, TypeRules.NONE)
                                .speller()
                                .apply(number)))
                .containsOnly("149999999972n");
    }
}
