package dev.tablewalk.internal.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.KeyShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SplittingTest {
    /** Simulated time, so this cannot flake. It guards the guesses; the benchmarks measure the real thing. */
    @ParameterizedTest
    @EnumSource(KeyShape.class)
    void everyShapeIsSharedOutWithLittleWaste(KeyShape shape) {
        List<EntityKey> keys = Simulation.keys(shape, 300_000, 9);
        AtomicInteger probes = new AtomicInteger();
        List<Integer> pieces = Simulation.split(keys, 8, 384, probes);
        assertThat(pieces.stream().mapToInt(size -> size).sum()).isEqualTo(300_000);
        assertThat(pieces).allMatch(size -> size <= 3 * 300_000 / 8);
        assertThat(probes).hasValueLessThanOrEqualTo(384);
        Simulation scan = new Simulation(keys, 16, 1);
        assertThat(scan.rows).isEqualTo(300_000);
        assertThat(scan.requests).isLessThan(450);
        assertThat(scan.rounds).isLessThan(50);
    }

    @Test
    void punctuationThatIsADigitCountsEvenWhereASampleHoldsItStill() {
        List<EntityKey> keys = Simulation.keys(KeyShape.BASE64_HASHES, 500_000, 1);
        assertThat(Simulation.split(keys, 32, 768, new AtomicInteger())).allMatch(size -> size <= 2 * 500_000 / 32);
    }

    @Property(tries = 2000, seed = "1")
    void cutsAreLegalKeysThatTileTheTail(@ForAll long seed) {
        Random random = new Random(seed);
        String[] letters = {
            "",
            " ",
            "!",
            "'",
            "0",
            "9",
            "a",
            "f",
            "Z",
            "~",
            "\u00a0",
            "営",
            "\ud7ff",
            "😀",
            "\udbff\udfff",
            "\ue000",
            "\uffff"
        };
        Supplier<String> text = () -> random.ints(random.nextInt(4), 0, letters.length)
                .mapToObj(i -> letters[i])
                .collect(Collectors.joining());
        String partition = text.get();
        List<EntityKey> keys = Stream.generate(() -> new EntityKey(seed % 2 == 0 ? partition : text.get(), text.get()))
                .limit(300)
                .distinct()
                .sorted()
                .toList();
        Deque<Stretch> open = new ArrayDeque<>(List.of(new Stretch(new Bounds(KeyRange.all(), KeyRange.all()))));
        List<EntityKey> seen = new ArrayList<>();
        while (!open.isEmpty()) {
            Stretch stretch = open.remove();
            List<EntityKey> page = keys.stream()
                    .filter(key -> stretch.unread().stream().anyMatch(bounds -> bounds.contains(key)))
                    .limit(12)
                    .toList();
            stretch.bounds().axis().lower().ifPresent(Keys::requireLegal);
            if (page.isEmpty()) continue;
            seen.addAll(page);
            stretch.advance(page);
            open.addAll(stretch.split(page));
            open.add(stretch);
        }
        assertThat(seen.stream().sorted().toList()).isEqualTo(keys);
    }
}
