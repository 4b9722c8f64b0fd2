package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Piece;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cursors, pieces and checkpoints hold a fingerprint of the filter that was sent. For a mapped query the mapper writes
 * that filter, so these tests fail if a change to it would lock users out of what they have stored.
 */
class GoldenQueriesTest {
    static final int ROWS = 3000;

    interface Numbered {
        int id();
    }

    record Stock(
            @PartitionKey String site,
            @RowKey(width = 5) int id,
            @Default("0") long qty,
            @Default("new") String state,
            Long serial,
            Double price,
            Integer shelf,
            Float weight,
            @ETag String etag)
            implements Numbered {}

    sealed interface Document extends Numbered {}

    @Kind("invoice")
    record Invoice(
            @PartitionKey(prefix = "c") String customer,
            @RowKey(prefix = "i", width = 5) int id,
            long total) implements Document {}

    @Kind("note")
    record Note(
            @PartitionKey(prefix = "c") String customer,
            @RowKey(prefix = "n", width = 5) int id,
            Long total) implements Document {}

    record Member(
            @PartitionKey String club,
            @RowKey(width = 5) int id,
            @CopyKey("byMail") String mail,
            long points) implements Numbered {}

    static final EmbeddedTableService SERVER = EmbeddedTableService.start();
    static final Map<String, Query<? extends Numbered>> QUERIES = new TreeMap<>();

    @BeforeAll
    static void seed() {
        TableService service = TableService.fromConnectionString(SERVER.connectionString());
        MappedTable<Stock> stock = MappedTable.of(service.table("stock"), Stock.class);
        MappedTable<Document> documents = MappedTable.of(service.table("documents"), Document.class);
        MappedTable<Member> members = MappedTable.of(service.table("members"), Member.class);
        members.create();
        for (int id = 0; id < ROWS; id++) {
            Map<String, Object> values =
                    new HashMap<>(Map.of("Serial", (long) id, "Price", id / 4.0, "Shelf", id % 7, "Weight", 0.5));
            if (id % 3 == 0) values.putAll(Map.of("Qty", 9L, "State", "used"));
            SERVER.put("stock", "s" + id / 1000, "%05d".formatted(id), values);
            Entity document =
                    documents.schema().toEntity(id % 2 == 0 ? new Invoice("x", id, id) : new Note("x", id, (long) id));
            SERVER.put("documents", document.partitionKey(), document.rowKey(), document.properties());
        }
        for (int first = 0; first < ROWS; first += 50) {
            members.transact(IntStream.range(first, first + 50)
                    .mapToObj(id -> MappedWrite.insert(new Member("m", id, "u" + (ROWS - id), id)))
                    .toList());
        }
        Query<Stock> all = stock.query();
        QUERIES.put("default-eq", all.where(Filter.eq("qty", 0)));
        QUERIES.put("default-range", all.where(Filter.lt("qty", 5).and(Filter.ne("state", "used"))));
        QUERIES.put("default-not-met", all.where(Filter.gt("qty", 5)));
        QUERIES.put(
                "default-negated", all.where(Filter.not(Filter.eq("qty", 0))).select("price"));
        QUERIES.put("long", all.where(Filter.between("serial", 10, 2900L)));
        QUERIES.put("double", all.where(Filter.ge("price", 2).and(Filter.le("weight", 0.5))));
        QUERIES.put("int", all.where(Filter.in("shelf", List.of(1, 2L, 3)).or(Filter.eq("serial", 0))));
        QUERIES.put("key-field", all.where(Filter.gt("id", 20).and(Filter.ne("id", 25))));
        QUERIES.put(
                "one-kind",
                MappedTable.of(documents.table(), Invoice.class).query().where(Filter.ge("total", 4)));
        QUERIES.put("family", documents.query().where(Filter.ne("total", 4)).select("total"));
        QUERIES.put("originals", members.query().where(Filter.gt("points", 2)));
        QUERIES.put("copies", members.partition("m").by("byMail").query().where(Filter.gt("points", 2)));
    }

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    record Stored(String release, String name, List<String> texts) {}

    /** Checks each stored line, which is a query's name and then its texts, against that query. */
    static void check(
            String fileName, Function<Query<Integer>, List<String>> store, BiConsumer<Query<Integer>, Stored> resume)
            throws Exception {
        Golden.Writer writer = path -> Files.write(
                path,
                QUERIES.keySet().stream()
                        .map(name -> name + "\t" + String.join("\t", store.apply(ids(name))))
                        .toList());
        for (Path file : Golden.all(fileName, writer)) {
            assertThat(Files.readAllLines(file)).isNotEmpty().allSatisfy(line -> {
                List<String> fields = List.of(line.split("\t"));
                String release = file.getParent().getFileName().toString();
                resume.accept(ids(fields.get(0)), new Stored(release, fields.get(0), fields.subList(1, fields.size())));
            });
        }
    }

    static Query<Integer> ids(String name) {
        return QUERIES.get(name).map(Numbered::id);
    }

    @Test
    void cursorsGoOnAtTheSixthRow() throws Exception {
        check(
                "mapped-cursors.tsv",
                query -> List.of(query.page(5).next().orElseThrow().encode()),
                (query, stored) -> assertThat(
                                query.after(Cursor.parse(stored.texts().get(0))).stream()
                                        .toList())
                        .isNotEmpty()
                        .isEqualTo(query.stream().skip(5).toList()));
    }

    @Test
    void piecesHoldEveryRowOnce() throws Exception {
        check(
                "mapped-pieces.tsv",
                query -> query.split(2).stream().map(Piece::encode).toList(),
                (query, stored) -> assertThat(stored.texts().stream()
                                .flatMap(piece -> query.within(Piece.parse(piece)).stream())
                                .flatMap(Query::stream)
                                .toList())
                        .isNotEmpty()
                        .isEqualTo(query.stream().toList()));
    }

    @Test
    void checkpointsGoOnAfterTheFirstPage(@TempDir Path folder) throws Exception {
        Checkpoint store = Checkpoint.file(folder.resolve("checkpoint"));
        check(
                "mapped-checkpoints.tsv",
                query -> {
                    List<String> saved = new ArrayList<>();
                    int stopAt = query.page(101).rows().get(100);
                    Scan<Integer> failing = query.pageSize(100)
                            .map(id -> 1 / (id - stopAt))
                            .scan()
                            .parallelism(1);
                    assertThatThrownBy(() -> failing.checkpoint(savingTo(saved)).forEach(id -> {}))
                            .isInstanceOf(ArithmeticException.class);
                    return List.of(saved.get(saved.size() - 1));
                },
                (query, stored) -> {
                    store.save(stored.texts().get(0));
                    List<Integer> rest = new ArrayList<>();
                    assertThat(query.scan().checkpoint(store).forEach(rest::add))
                            .isEqualTo(query.count());
                    // After 1.0.0 the client checks each row itself, and so leaves 12 out of this query's first page.
                    int firstPage =
                            stored.name().equals("int") && !stored.release().equals("1.0.0") ? 88 : 100;
                    assertThat(rest.stream().sorted().toList())
                            .isEqualTo(query.stream().skip(firstPage).sorted().toList());
                });
    }

    static Checkpoint savingTo(List<String> states) {
        return new Checkpoint() {
            @Override
            public Optional<String> load() {
                return Optional.empty();
            }

            @Override
            public void save(String state) {
                states.add(state);
            }
        };
    }
}
