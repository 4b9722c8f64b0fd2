package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.keys.Pair;
import dev.tablewalk.keys.Triple;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
class GoldenTest {
    Query<Entity> query;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        query = PagingTest.seed(server, 4000, 2500)
                .query()
                .rowKeys(KeyRange.from("00003"))
                .where(Filter.gt("N", 0).or(Filter.not(Filter.eq("S", "o'k"))))
                .where(Filter.raw("N ne 0"))
                .where(Filter.not(
                        Filter.in("X", List.of(1L, 1.5, true, Instant.EPOCH, new UUID(1, 2), new byte[] {1}))));
    }

    static <T> String line(KeyCodec<T> codec, T value, String stored) {
        if (stored != null) assertThat(codec.decode(stored)).isEqualTo(value);
        return codec + "\t" + codec.encode(value);
    }

    /** New codecs go at the end. */
    static List<String> keys(Iterator<String> stored) {
        Instant time = Instant.parse("2024-02-29T13:05:00.1234567Z");
        List<Map.Entry<KeyCodec<?>, Object>> fixed = List.of(
                Map.entry(Keys.padded(7), 42L),
                Map.entry(Keys.int32(), -42),
                Map.entry(Keys.int64(), Long.MAX_VALUE),
                Map.entry(Keys.float64(), -1.5),
                Map.entry(Keys.uuid(), new UUID(-2, 10)),
                Map.entry(Keys.instant(), time),
                Map.entry(Keys.reverseTicks(), time),
                Map.entry(Keys.date(), LocalDate.EPOCH),
                Map.entry(Keys.yearMonth(), YearMonth.of(1, 1)));
        List<Map.Entry<KeyCodec<?>, Object>> all = new ArrayList<>(fixed);
        fixed.forEach(entry -> all.add(Map.entry(entry.getKey().descending(), entry.getValue())));
        all.add(Map.entry(
                Keys.text(),
                IntStream.rangeClosed(0, 0xA1).mapToObj(Character::toString).collect(Collectors.joining()) + "営😀"));
        all.add(Map.entry(Keys.tuple(Keys.text(), Keys.int32(), Keys.verbatim()), new Triple<>("a b", 1, "c! d")));
        all.add(Map.entry(Keys.joined("_").of(Keys.verbatim(), Keys.padded(4)), new Pair<>("sales", 42L)));
        return all.stream()
                .map(entry -> line(
                        (KeyCodec<Object>) entry.getKey(),
                        entry.getValue(),
                        stored.hasNext() ? stored.next().split("\t")[1] : null))
                .toList();
    }

    @Test
    void keys() throws Exception {
        for (Path file : Golden.all("keys.tsv", path -> Files.write(path, keys(Collections.emptyIterator())))) {
            List<String> stored = Files.readAllLines(file);
            assertThat(keys(stored.iterator())).startsWith(stored.toArray(String[]::new));
        }
    }

    @Test
    void cursors() throws Exception {
        Query<Entity> merged = query.mergePartitions(List.of("p00000", "p00001"));
        for (Map.Entry<String, Query<Entity>> kind : Map.of(
                        "cursor.txt", query.limit(8), "merged-cursor.txt", merged.limit(8))
                .entrySet()) {
            for (Path file : Golden.all(
                    kind.getKey(),
                    path -> Files.writeString(
                            path, kind.getValue().page(5).next().orElseThrow().encode()))) {
                assertThat(Fixtures.numbers(kind.getValue().after(Cursor.parse(Files.readString(file)))))
                        .containsExactly(8, 9, 10);
            }
        }
    }

    @Test
    void pieces() throws Exception {
        for (Path file : Golden.all(
                "pieces.txt",
                path -> Files.write(
                        path, query.split(3).stream().map(Piece::encode).toList()))) {
            assertThat(Files.readAllLines(file).stream()
                            .flatMap(line -> query.within(Piece.parse(line)).stream())
                            .flatMap(part -> Fixtures.numbers(part).stream())
                            .toList())
                    .isEqualTo(Fixtures.range(3, 4000));
        }
    }

    @Test
    void checkpoints(@TempDir Path folder) throws Exception {
        Scan<Entity> scan = query.select("N").scan().parallelism(1);
        Golden.Writer afterOnePage = path -> assertThatThrownBy(() -> query.select("N")
                        .map(row -> 1 / (row.getInt("N") - 1500))
                        .scan()
                        .parallelism(1)
                        .checkpoint(Checkpoint.file(path))
                        .forEach(row -> {}))
                .isInstanceOf(ArithmeticException.class);
        for (Path file : Golden.all("scan.checkpoint", afterOnePage)) {
            List<Entity> rest = new ArrayList<>();
            assertThat(scan.checkpoint(Checkpoint.file(
                                    Files.copy(file, folder.resolve("copy"), StandardCopyOption.REPLACE_EXISTING)))
                            .forEach(rest::add))
                    .isEqualTo(3998);
            assertThat(Fixtures.numbers(rest).stream().sorted().toList()).isEqualTo(Fixtures.range(1003, 4000));
        }
    }
}
