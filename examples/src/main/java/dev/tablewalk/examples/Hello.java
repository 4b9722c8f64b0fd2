package dev.tablewalk.examples;

// snippet: hello
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Page;

public final class Hello {
    record Book(@PartitionKey String shelf, @RowKey long id, String title) {}

    public static void main(String[] args) {
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        try (TableService service = TableService.fromConnectionString(account)) {
            MappedTable<Book> books = MappedTable.of(service.table("books"), Book.class);
            books.createIfMissing();
            books.upsert(new Book("fiction", 1, "Persuasion"));

            Page<Book> page = books.partition("fiction").query().page(25);
            page.forEach(System.out::println); // page.next() is the cursor for the next 25
        }
    }
}
// end
