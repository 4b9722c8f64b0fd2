package dev.tablewalk.examples;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.mapper.Attribute;
import dev.tablewalk.mapper.EntitySchema;
import java.math.BigDecimal;

/** Maps a class that has no annotations. */
public final class SchemaInCode {
    private SchemaInCode() {}

    record Price(String shop, long item, BigDecimal amount) {}

    static EntitySchema<Price> schema() {
        // snippet: schema
        Attribute<Price, String> shop =
                Attribute.of("shop", String.class, Price::shop).partitionKey(Keys.text());
        Attribute<Price, Long> item =
                Attribute.of("item", long.class, Price::item).rowKey(Keys.padded(9));
        Attribute<Price, BigDecimal> amount =
                Attribute.of("amount", BigDecimal.class, Price::amount).orElse(BigDecimal.ZERO);

        EntitySchema<Price> schema = EntitySchema.builder(Price.class)
                .add(shop)
                .add(item)
                .add(amount)
                .build(row -> new Price(row.require(shop), row.require(item), row.require(amount)));
        // end
        return schema;
    }
}
