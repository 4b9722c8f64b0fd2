package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Stamped;

/** The last order number of a shop. */
@Stamped
record Counter(@PartitionKey String shop, long last) {}
