package dev.tablewalk.examples.shop;

import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.Stamped;

/** The last order number of a shop. It lies among that shop's orders, so that one transaction can change both. */
@Kind("counter")
@Stamped
record Counter(@PartitionKey String shop, long last) {}
