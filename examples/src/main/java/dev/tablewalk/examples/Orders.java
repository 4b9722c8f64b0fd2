package dev.tablewalk.examples;

import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.Large;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Property;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.mapper.Stamped;
import dev.tablewalk.mapper.Stored;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table of orders that a .NET program writes too, and the verbs that a service needs on it. */
public final class Orders {
    private Orders() {}

    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    record TenantId(String value) {}

    record OrderId(UUID value) {}

    // snippet: order
    @Stamped
    record Order(
            @PartitionKey TenantId tenant,
            @RowKey(format = KeyFormat.WITHOUT_HYPHENS) OrderId id,

            @Stored(value = EdmType.STRING, alsoReads = EdmType.INT32)
            Status status,

            @Stored(EdmType.DATE_TIME) @Nullable OffsetDateTime paidAt,

            @Property(value = "Comment", formerly = "Note") @Nullable
            String comment,

            @Large @Nullable String document,
            @ETag @Nullable String etag) {}
    // end

    // snippet: fields
    static final Field<Order, Status> STATUS = Field.of(Order::status);
    static final Field<Order, String> COMMENT = Field.of(Order::comment);
    // end

    public static void main(String[] args) {
        try (Sandbox sandbox = new Sandbox("orders", attempt -> {})) {
            MappedTable<Order> orders = MappedTable.of(sandbox.table, Order.class);
            TenantId tenant = new TenantId("contoso");
            OrderId id = new OrderId(new UUID(0, 1));
            String etag = sandbox.table.insert(Entity.builder("contoso", "0".repeat(31) + "1")
                    .set("Status", 0)
                    .set("Note", "From .NET")
                    .build());

            // snippet: verbs
            orders.patch(tenant, id)
                    .set(STATUS, Status.PAID)
                    .remove(COMMENT)
                    .ifMatch(etag)
                    .run();

            List<Order> paid = orders.partition(tenant).query().where(STATUS.eq(Status.PAID)).stream()
                    .toList();
            Map<OrderId, Order> found = orders.select(STATUS).getAll(tenant, List.of(id));
            long deleted =
                    orders.deleteAll(orders.query().where(STATUS.ne(Status.NEW)).scan());
            // end
            Sandbox.OUT.println(paid.size() + " paid, " + found.size() + " found, " + deleted + " deleted");
        }
    }
}
