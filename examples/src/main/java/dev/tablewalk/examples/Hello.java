package dev.tablewalk.examples;

// snippet: hello
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;

public final class Hello {
    record Book(@PartitionKey String shelf, @RowKey long id, String title) {}

    public static void main(String[] args) {
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        try (TableService service = TableService.fromConnectionString(account)) {
            MappedTable<Book> books = MappedTable.of(service.table("books"), Book.class);
            books.createIfMissing();
            books.upsert(new Book("fiction", 1, "Persuasion"));
            for (Book book : books.query().parallelism(16)) { // every row, in key order
                System.out.println(book);
            }
        }
    }
}
// end
