package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Stamped;

/** The address is the key, so finding a customer is one point read, and no two can share an address. */
// snippet: customer
@Stamped
record Customer(@PartitionKey Email email, String name) {}
// end
