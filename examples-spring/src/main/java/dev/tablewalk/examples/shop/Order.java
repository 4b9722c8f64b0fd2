package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.Index;
import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.mapper.Stamped;
import java.math.BigDecimal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A shop's orders share a partition, so listing them reads nothing else. */
// snippet: shopOrder
@Kind("order")
@Stamped
record Order(
        @PartitionKey String shop,
        @RowKey UUID id,
        long number,
        @Index @Nullable UUID customer,
        BigDecimal total,
        Status status,
        @Nullable String comment,
        @ETag @Nullable String etag) {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    static final Field<Order, UUID> CUSTOMER = Field.of(Order::customer);
    static final Field<Order, Status> STATUS = Field.of(Order::status);
    static final Field<Order, String> COMMENT = Field.of(Order::comment);
}
// end
