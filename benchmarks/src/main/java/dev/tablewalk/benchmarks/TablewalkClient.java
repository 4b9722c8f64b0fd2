package dev.tablewalk.benchmarks;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tablewalk's side of each benchmark. */
public final class TablewalkClient extends Client {
    record Customer(
            @PartitionKey String partition,
            @RowKey String row,
            String name,
            String city,
            int count,
            long total,
            double price,
            boolean active,
            Instant created,
            UUID id) {}

    private @Nullable TableService service;

    private TablewalkClient() {}

    public static void main(String[] args) throws Exception {
        new TablewalkClient().measure(args);
    }

    @Override
    void run(String job, String connectionString, int size) {
        if (service == null) service = TableService.fromConnectionString(connectionString);
        Table table = service.table("rows");
        switch (job) {
            case "first" -> read(table.query().first().orElseThrow());
            case "read" -> table.query().forEach(this::read);
            case "mapped" -> MappedTable.of(table, Customer.class).query().forEach(this::read);
            case "scan" -> table.query().scan().parallelism(32).forEach(this::read);
            case "heap" ->
                table.query().forEach(row -> {
                    read(row);
                    if (rows % (size / 10) == 1500) sampleHeap();
                });
            case "load" -> {
                try (BulkWriter out = table.bulk().build()) {
                    for (int n : shuffled(size)) {
                        Entity.Builder row = Entity.builder("load" + n % LOAD_PARTITIONS, Integer.toString(n));
                        Rows.properties(n).forEach(row::set);
                        out.upsert(row.build());
                    }
                    out.flush();
                    rows = out.written();
                }
            }
            default -> throw new IllegalArgumentException(job);
        }
    }

    private void read(Entity row) {
        add(Rows.digest(
                row.partitionKey(),
                row.rowKey(),
                row.getString("Name"),
                row.getString("City"),
                row.getInt("Count"),
                row.getLong("Total"),
                row.getDouble("Price"),
                row.getBoolean("Active"),
                row.getInstant("Created").toEpochMilli(),
                row.getUuid("Id")));
    }

    private void read(Customer row) {
        add(Rows.digest(
                row.partition(),
                row.row(),
                row.name(),
                row.city(),
                row.count(),
                row.total(),
                row.price(),
                row.active(),
                row.created().toEpochMilli(),
                row.id()));
    }
}
