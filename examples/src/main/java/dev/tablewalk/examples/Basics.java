package dev.tablewalk.examples;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import java.time.Duration;
import java.util.List;

/** Rows without a mapped class: writes, a filter and a transaction. */
public final class Basics {
    private Basics() {}

    public static void main(String[] args) {
        try (Sandbox sandbox = new Sandbox("basics", attempt -> {})) {
            write(sandbox.table);
            query(sandbox.table);
        }
    }

    static TableService connect(String connectionString) {
        // snippet: connect
        TableService service = TableService.builder()
                .connectionString(connectionString)
                .retryPolicy(RetryPolicy.defaults().withDeadline(Duration.ofSeconds(45)))
                .build();
        // end
        return service;
    }

    private static void write(Table books) {
        // snippet: write
        KeyCodec<Long> id = Keys.padded(7);
        books.insert(Entity.builder("book", id.encode(1L))
                .set("Title", "まくの秘密")
                .set("Pages", 212)
                .build());

        books.update(
                "book",
                id.encode(1L),
                row -> row.toBuilder().set("Pages", row.getInt("Pages") + 1).build());

        books.transact(List.of(
                Write.insert(Entity.builder("book", id.encode(2L))
                        .set("Title", "Emma")
                        .set("Pages", 474)
                        .build()),
                Write.upsertMerge(
                        Entity.builder("book", id.encode(3L)).set("Pages", 12).build())));
        // end
    }

    private static void query(Table books) {
        // snippet: query
        Query<Entity> thick = books.query()
                .partition("book")
                .rowKeys(Keys.padded(7).between(1L, 100L))
                .where(Filter.gt("Pages", 100))
                .select("Title", "Pages")
                .limit(60);
        for (Entity book : thick) {
            Sandbox.OUT.println(book.getString("Title") + ", " + book.getInt("Pages"));
        }
        // end
    }
}
