package dev.tablewalk.benchmarks;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Checkpoint;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.MappedBulkWriter;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.KeyShape;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    record Note(
            @PartitionKey String partition,
            @RowKey String row,
            String first,
            String second,
            String third,
            String fourth) {}

    private @Nullable TableService service;

    private TablewalkClient() {}

    public static void main(String[] args) throws Exception {
        new TablewalkClient().measure(args);
    }

    @Override
    void run(String job, String connectionString, int size) throws InterruptedException {
        if (service == null) service = TableService.fromConnectionString(connectionString);
        Table table = service.table("rows");
        switch (job.split(":", -1)[0]) {
            case "first" -> read(table.query().first().orElseThrow());
            case "read" -> table.query().forEach(this::read);
            case "mapped" -> MappedTable.of(table, Customer.class).query().forEach(this::read);
            case "scan" -> table.query().scan().parallelism(32).forEach(this::read);
            case "loop" -> table.query().parallelism(32).forEach(this::read);
            case "usualScan" -> table.query().scan().forEach(this::read);
            case "flatScan" -> table.query().scan().flatOut().forEach(this::read);
            case "timedLoop" ->
                table.query().parallelism(32).forEach(row -> {
                    read(row);
                    timeRow();
                });
            case "leave" -> {
                Iterator<Entity> loop = table.query().parallelism(32).iterator();
                while (rows < size) read(loop.next());
                // Whatever the loop has left running gets time to send its requests.
                Thread.sleep(700);
            }
            case "searchSerial" -> expired(table).forEach(row -> add(1));
            case "searchScan" -> expired(table).scan().parallelism(32).forEach(row -> add(1));
            case "searchLoop" -> expired(table).parallelism(32).forEach(row -> add(1));
            case "getEach" ->
                keys(job, size)
                        .forEach(key ->
                                read(table.get(key.partitionKey(), key.rowKey()).orElseThrow()));
            case "getAll" -> table.getAll(keys(job, size)).values().forEach(this::read);
            case "heap" ->
                table.query().forEach(row -> {
                    read(row);
                    if (rows % (size / 10) == 1500) sampleHeap();
                });
            case "load" -> {
                try (BulkWriter out = table.bulk().build()) {
                    for (int n : shuffled(size)) {
                        out.upsert(entity("load" + n % LOAD_PARTITIONS, Integer.toString(n), n));
                    }
                    out.flush();
                    rows = out.written();
                }
            }
            case "get" -> {
                table.upsert(entity("p", "r", 1));
                for (int i = 0; i < size; i++) read(table.get("p", "r").orElseThrow());
            }
            case "upsert" -> {
                for (int i = 0; i < size; i++, rows++) {
                    table.upsert(Entity.builder("p", "r").set("Text", LONG_TEXT).build());
                }
            }
            case "transact" -> {
                for (int i = 0; i < size; i++) {
                    rows += table.transact(IntStream.range(0, TRANSACTION_ROWS)
                                    .mapToObj(n -> Write.upsert(entity("p", "r" + n, n)))
                                    .toList())
                            .size();
                }
            }
            case "touch" ->
                rows = table.updateAll(
                                table.query().scan().parallelism(32),
                                row -> Long.parseLong(row.rowKey()) % size == 0 ? touched(row) : row)
                        .changed();
            case "countUp" -> rows = countUp(table, job.contains(":"));
            case "rawLoad", "mappedLoad" -> rows = loadTexts(table, job.split(":", -1), size);
            case "scanAndLoad" -> {
                try (BulkWriter out = service.table("twin").bulk().build()) {
                    table.query().scan().parallelism(32).forEach(row -> out.upsert(touched(row)));
                    out.flush();
                    rows = out.written();
                }
            }
            case "fill" -> rows = fill(table, job, size);
            case "scanBesideReads", "loadBesideReads" -> besideReads(table, connectionString, job, size);
            case "readLarge" -> table.query().forEach(row -> add(Rows.digestOfLarge(row.properties())));
            case "scanLarge" ->
                table.query().scan().parallelism(32).forEach(row -> add(Rows.digestOfLarge(row.properties())));
            default -> throw new IllegalArgumentException(job);
        }
    }

    private static Entity touched(Entity row) {
        return row.toBuilder().set("Count", row.getInt("Count") + 1).build();
    }

    private static Query<Entity> expired(Table table) {
        return table.query().where(Filter.eq("Expired", true));
    }

    private static List<EntityKey> keys(String job, int count) {
        List<EntityKey> keys = new ArrayList<>();
        KeyShape shape = job.contains(":") ? KeyShape.valueOf(job.split(":", -1)[1]) : KeyShape.ONE_PADDED_PARTITION;
        shape.generate(count, Service.SEED, (partition, row) -> keys.add(new EntityKey(partition, row)));
        return keys;
    }

    private static Entity entity(String partition, String row, int n) {
        Entity.Builder entity = Entity.builder(partition, row);
        Rows.properties(n).forEach(entity::set);
        return entity.build();
    }

    private static long fill(Table table, String prefix, int size) {
        try (BulkWriter out = table.bulk().build()) {
            for (int n = 0; n < size; n++) out.upsert(entity("one", prefix + n, n));
            out.flush();
            return out.written();
        }
    }

    /** Scans or rewrites the table at this rate. The job's name ends in the table's key shape. */
    private void besideReads(Table table, String connectionString, String job, int rate) {
        List<EntityKey> keys = keys(job, rate * CAPPED_SECONDS);
        try (PointReads readers = new PointReads(connectionString, keys);
                BulkWriter out = table.bulk().maxRowsPerSecond(rate).build()) {
            if (job.startsWith("scan")) {
                table.query().scan().maxRowsPerSecond(rate).forEach(row -> {});
            } else {
                keys.forEach(key -> out.upsert(entity(key.partitionKey(), key.rowKey(), 1)));
                out.flush();
            }
            rows = readers.reads.get();
            digest = readers.refused.get();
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

    private static long countUp(Table table, boolean checkpointed) {
        File state = new File(System.getProperty("java.io.tmpdir"), "tablewalk-" + UUID.randomUUID());
        state.deleteOnExit();
        Scan<Entity> all = checkpointed
                ? table.query().scan().checkpoint(Checkpoint.file(state.toPath()))
                : table.query().scan();
        return table.updateAll(
                        all,
                        row -> row.toBuilder()
                                .set("Count", row.getInt("Count") + 1)
                                .build())
                .changed();
    }

    /** The words are the kind of writer, the characters in a row, and the partitions that the rows take in turn. */
    private static long loadTexts(Table table, String[] words, int size) {
        int partitions = Integer.parseInt(words[2]);
        // Each row has texts of its own, as real ones do. One property holds at most 32,768 characters.
        IntFunction<Note> note = i -> {
            Supplier<String> text = () -> "x".repeat(Integer.parseInt(words[1]) / 4);
            return new Note("p" + i % partitions, "r" + i, text.get(), text.get(), text.get(), text.get());
        };
        if (words[0].equals("mappedLoad")) {
            try (MappedBulkWriter<Note> out = MappedTable.of(table, Note.class).bulkWriter()) {
                IntStream.range(0, size).mapToObj(note).forEach(out::upsert);
                out.flush();
                return out.written();
            }
        }
        try (BulkWriter out = table.bulk().build()) {
            IntStream.range(0, size)
                    .mapToObj(note)
                    .forEach(each -> out.upsertMerge(Entity.builder(each.partition(), each.row())
                            .set("First", each.first())
                            .set("Second", each.second())
                            .set("Third", each.third())
                            .set("Fourth", each.fourth())
                            .build()));
            out.flush();
            return out.written();
        }
    }
}
