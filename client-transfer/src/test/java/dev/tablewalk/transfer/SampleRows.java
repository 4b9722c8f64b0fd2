package dev.tablewalk.transfer;

import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Rows with every type, and with the values that files are apt to damage. */
public final class SampleRows {
    public static final List<Entity> ROWS = List.of(
            Entity.builder("", "").set("Empty", "").set("NoBytes", new byte[0]).build(),
            Entity.builder("-1", "=cmd")
                    .set("Formula", "=1+1")
                    .set("Guarded", "'=x")
                    .set("Tab", "\t@x")
                    .set("Low", Double.NEGATIVE_INFINITY)
                    .set("Mixed", -5)
                    .build(),
            Entity.builder("a", " 007 ")
                    .set("Text", "営業, \"q\";\r\n\r😀\u001b[31m")
                    .set("Flag", true)
                    .set("Mixed", "5")
                    .set("Long", Long.MIN_VALUE)
                    .set("Whole", 500.0)
                    .set("Odd", 1.234)
                    .set("When", Instant.parse("2020-02-29T01:02:03.0834316Z"))
                    .set("Id", new UUID(1, 2))
                    .set("Bytes", new byte[] {-5, 0})
                    .set("timestamp", 1)
                    .build(),
            Entity.builder("a", "bare").build());

    private SampleRows() {}
}
