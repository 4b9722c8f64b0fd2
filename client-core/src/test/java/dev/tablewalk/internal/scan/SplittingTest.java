package dev.tablewalk.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.internal.split.GallopSplitter;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.NearSplitter;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.internal.split.SearchDivider;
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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SplittingTest {
    /** Simulated time, so this cannot flake. It guards the guesses; the benchmarks measure the real thing. */
    @ParameterizedTest
    @EnumSource(KeyShape.class)
    void aScanSharesOutEveryShapeWithLittleWaste(KeyShape shape) {
        SortedKeys table = SortedKeys.of(shape, 300_000, 9);
        SimulatedScan scan = new SimulatedScan(table).inAnyOrder(16);
        assertThat(scan.delivered.stream().sorted().toList().equals(table.keys()))
                .isTrue();
        assertThat(scan.requests).isLessThan(450);
        assertThat(scan.rounds).isLessThan(50);
    }

    @ParameterizedTest
    @EnumSource(KeyShape.class)
    void anOrderedLoopSharesOutEveryShapeWithLittleWaste(KeyShape shape) {
        SortedKeys table = SortedKeys.of(shape, 300_000, 9);
        SimulatedScan loop = new SimulatedScan(table).inKeyOrder(32, Integer.MAX_VALUE);
        assertThat(loop.delivered.equals(table.keys())).isTrue();
        assertThat(loop.requests).isLessThan(600);
        assertThat(loop.rounds).isLessThan(60);
        assertThat(new SimulatedScan(table).inKeyOrder(32, 5001).requests).isLessThanOrEqualTo(40);
    }

    @Property(tries = 500, seed = "2")
    void aSearchIsDividedIntoPartsThatTileIt(@ForAll KeyShape shape, @ForAll long seed) {
        Random random = new Random(seed);
        SortedKeys table = SortedKeys.of(shape, 300, seed);
        EntityKey from = table.keys().get(random.nextInt(100));
        List<KeyBounds> ranges = SortedKeys.EVERYTHING.after(from);
        KeyBounds range = ranges.get(random.nextInt(2));
        List<KeyBounds> parts =
                SearchDivider.divide(range, table.probe(range), 1 + random.nextInt(32), random.nextBoolean());
        assertThat(parts.stream()
                        .flatMap(part -> table.keys().stream().filter(part::contains))
                        .toList())
                .isEqualTo(table.keys().stream().filter(range::contains).toList());
    }

    @ParameterizedTest
    @EnumSource(KeyShape.class)
    void piecesOfEveryShapeAreOfSimilarSize(KeyShape shape) {
        AtomicInteger probes = new AtomicInteger();
        List<Integer> pieces = SortedKeys.of(shape, 300_000, 9).split(8, probes);
        assertThat(pieces.stream().mapToInt(size -> size).sum()).isEqualTo(300_000);
        assertThat(pieces).allMatch(size -> size <= 3 * 300_000 / 8);
        assertThat(probes).hasValueLessThanOrEqualTo(384);
    }

    @Test
    void punctuationThatIsADigitCountsEvenWhereASampleHoldsItStill() {

        assertThat(SortedKeys.of(KeyShape.BASE64_HASHES, 500_000, 1).split(32, new AtomicInteger()))
                .allMatch(size -> size <= 2 * 500_000 / 32);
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
        Deque<RangeSplitter> open = new ArrayDeque<>(List.of(
                seed % 4 < 2 ? new GallopSplitter(SortedKeys.EVERYTHING) : new NearSplitter(SortedKeys.EVERYTHING)));
        List<EntityKey> seen = new ArrayList<>();
        while (!open.isEmpty()) {
            RangeSplitter splitter = open.remove();
            List<KeyBounds> unread = splitter.unread();
            List<EntityKey> page = keys.stream()
                    .filter(key -> unread.stream().anyMatch(bounds -> bounds.contains(key)))
                    .limit(12)
                    .toList();
            splitter.bounds().axis().lower().ifPresent(Keys::requireLegal);
            if (page.isEmpty()) continue;
            seen.addAll(page);
            splitter.advance(page);
            open.addAll(splitter.split(page, new RangeSplitter.Allowance(random.nextInt(6), random.nextBoolean())));
            open.add(splitter);
        }
        assertThat(seen.stream().sorted().toList()).isEqualTo(keys);
    }

    @AfterAll
    static void freeTheTables() {
        SortedKeys.forget();
    }
}
