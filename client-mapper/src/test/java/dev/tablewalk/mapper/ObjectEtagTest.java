package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a write must know of the row that was read travels in the object's ETag, and nowhere else. */
@ExtendWith(EmbeddedTableExtension.class)
class ObjectEtagTest {
    record Item(
            @PartitionKey String shelf,
            @RowKey String id,
            long count,
            String name,
            @ETag String etag) {}

    @Stamped
    record Order(
            @PartitionKey String shop,
            @RowKey String id,
            int total,
            @ETag String etag) {}

    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        table = TableService.fromConnectionString(server.connectionString()).table("rows");
        server.put("rows", "p", "narrow", Map.of("Count", 5, "Name", "a"));
        server.put("rows", "p", "wide", Map.of("Count", 5L, "Name", "a"));
    }

    public static final class OtherProcess {
        public static void main(String[] args) {
            MappedTable<Item> items =
                    MappedTable.of(TableService.fromConnectionString(args[0]).table("rows"), Item.class);
            String etag = items.replace(new Item("p", "narrow", 5, "b", args[1]));
            etag = items.patch("p", "narrow")
                    .set(Field.of(Item::name), "c")
                    .ifMatch(etag)
                    .run();
            items.replace(new Item("p", "narrow", 5, "d", etag));
        }
    }

    @Test
    void anInt32StaysOneWhenAnotherProcessWritesItBack(EmbeddedTableService server) throws Exception {
        String etag = MappedTable.of(table, Item.class)
                .get("p", "narrow")
                .orElseThrow()
                .etag();
        assertThat(Jvm.run(Jvm.command(List.of(), OtherProcess.class, server.connectionString(), etag))
                        .err())
                .isEmpty();
        assertThat(table.get("p", "narrow").orElseThrow().properties()).isEqualTo(Map.of("Count", 5, "Name", "d"));
    }

    @Test
    void anEtagIsMarkedOnlyWhereThatIsNeededAndStaysLegalInHttp() {
        MappedTable<Item> items = MappedTable.of(table, Item.class);
        assertThat(table.get("p", "wide").orElseThrow().etag())
                .contains(items.get("p", "wide").orElseThrow().etag());
        assertThat(items.get("p", "narrow").orElseThrow().etag()).matches("W/\"[!#-~]+\"");
    }

    @Test
    void aWriteWithoutAReadKeepsTheEarlierStamps(EmbeddedTableService server) {
        MappedTable<Order> orders = MappedTable.of(table, Order.class);
        String etag = orders.insert(new Order("s", "1", 0, null));
        long before = server.requestCount();
        for (int total = 1; total < 30; total++) etag = orders.replace(new Order("s", "1", total, etag));
        assertThat(server.requestCount() - before).isEqualTo(29);
        assertThat(orders.get("s", "1").orElseThrow().etag()).isEqualTo(etag).matches("W/\"[!#-~]+\"");
        assertThat(table.get("s", "1")
                        .orElseThrow()
                        .getString("TablewalkStamps")
                        .split(" "))
                .hasSize(20);
    }
}
