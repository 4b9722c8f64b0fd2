package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Stamped;
import dev.tablewalk.mapper.Unique;
import java.util.UUID;

/** The key is an id, so a customer keeps it when the address changes. */
// snippet: customer
@Stamped
record Customer(@PartitionKey UUID id, @Unique Email email, String name) {
    static final Field<Customer, Email> EMAIL = Field.of(Customer::email);
}
// end
