package dev.tablewalk.examples;

// snippet: startImports
import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Page;
import dev.tablewalk.testkit.EmbeddedTableService;
import org.jspecify.annotations.Nullable;
// end

/** The program of the manual's first page. It needs no account. */
public final class GettingStarted {
    private GettingStarted() {}

    // snippet: startRecord
    record Order(
            @PartitionKey String customer,
            @RowKey(width = 8, descending = true) long number,
            String item,
            int quantity,
            @ETag @Nullable String etag) {}
    // end

    public static void main(String[] args) {
        // snippet: startConnect
        try (EmbeddedTableService server = EmbeddedTableService.start();
                TableService service = TableService.fromConnectionString(server.connectionString())) {
            MappedTable<Order> orders = MappedTable.of(service.table("orders"), Order.class);
            orders.createIfMissing();
            tour(orders);
        }
        // end
    }

    private static void tour(MappedTable<Order> orders) {
        // snippet: startWrite
        for (int number = 1; number <= 60; number++) {
            orders.insert(new Order("ann", number, "tea", number % 4, null));
        }
        Order seventh = orders.get("ann", 7).orElseThrow();
        // end

        // snippet: startChange
        orders.replace(new Order("ann", 7, "coffee", seventh.quantity(), seventh.etag()));
        orders.update("ann", 7, old -> new Order("ann", 7, old.item(), old.quantity() + 1, old.etag()));
        // end

        // snippet: startQuery
        Field<Order, Integer> quantity = Field.of(Order::quantity);
        Query<Order> large = orders.partition("ann").query().where(quantity.ge(2));
        for (Order order : large.limit(3)) {
            System.out.println(order.number()); // 59, 58, 55
        }
        // end

        // snippet: startPage
        Page<Order> first = large.page(25);
        String cursor = first.next().orElseThrow().encode(); // safe to put in a URL
        Page<Order> second = large.after(Cursor.parse(cursor)).page(25);
        System.out.println(first.rows().size() + " and " + second.rows().size()); // 25 and 5
        // end
    }
}
