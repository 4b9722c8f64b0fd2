package dev.tablewalk.examples;

import dev.tablewalk.Table;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.MappedWrite;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.testkit.Faults;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Loads 25,000 books, walks them all in parallel, across misbehaving pages, and reads a range of ids in numeric order. */
public final class Books {
    private static final int COUNT = 25_000;
    private static final List<String> TITLES = List.of("Persuasion", "まくの秘密", "O'Pioneers!", "吾輩は猫である", "100% True");
    private static final List<String> AUTHORS = List.of("Austen", "まく", "Cather", "夏目漱石", "Anonymous");

    private Books() {}

    // snippet: book
    record Book(
            @PartitionKey String shelf, @RowKey(width = 7) long id, String title, String author) {}
    // end

    public static void main(String[] args) {
        List<RequestListener.Attempt> pages = new CopyOnWriteArrayList<>();
        try (Sandbox sandbox = new Sandbox("books", attempt -> {
            if (attempt.operation().equals("query")) pages.add(attempt);
        })) {
            load(MappedTable.of(sandbox.table, Book.class));
            sandbox.misbehave(Faults.seeded(7).awkwardPaging().cutBodies(0.05).throttling(0.05));

            Set<Book> seen = new HashSet<>();
            List<Long> ids = new ArrayList<>();
            walk(
                    sandbox.table,
                    book -> {
                        if (!book.equals(book(book.id())) || !seen.add(book)) {
                            throw new IllegalStateException("Wrong or repeated: " + book);
                        }
                    },
                    book -> ids.add(book.id()));

            long failed =
                    pages.stream().filter(page -> !page.errorCode().isEmpty()).count();
            long empty = pages.stream().filter(page -> page.rows() == 0).count() - failed;
            long partial = pages.stream()
                    .filter(page -> page.rows() > 0 && page.rows() < 1000)
                    .count();
            Sandbox.OUT.printf(
                    Locale.ROOT,
                    "Walked %,d of %,d books. Of %d replies, %d were short, %d empty and %d failed and were retried.%n",
                    seen.size(),
                    COUNT,
                    pages.size(),
                    partial,
                    empty,
                    failed);
            Sandbox.OUT.println("One of them: "
                    + MappedTable.of(sandbox.table, Book.class)
                            .get("fiction", 51)
                            .orElseThrow());
            Sandbox.OUT.println("Ids 50 to 100: " + ids);
        }
    }

    private static void walk(Table table, Consumer<Book> all, Consumer<Book> some) {
        // snippet: walk
        MappedTable<Book> books = MappedTable.of(table, Book.class);
        for (Book book : books.query().parallelism(16)) { // every row, in order
            all.accept(book);
        }
        for (Book book : books.partition("fiction").rowKeyBetween(50, 100)) { // in numeric order
            some.accept(book);
        }
        // end
    }

    private static void load(MappedTable<Book> books) {
        for (long first = 1; first <= COUNT; first += 100) {
            books.transact(LongStream.range(first, first + 100)
                    .mapToObj(id -> MappedWrite.insert(book(id)))
                    .toList());
        }
        Sandbox.OUT.printf(Locale.ROOT, "Loaded %,d books.%n", COUNT);
    }

    private static Book book(long id) {
        String shelf = List.of("fiction", "history", "poetry", "science", "小説").get((int) (id - 1) / 5000);
        int pick = (int) (id % TITLES.size());
        return new Book(shelf, id, TITLES.get(pick) + " " + id, AUTHORS.get(pick));
    }
}
