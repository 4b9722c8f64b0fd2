package dev.tablewalk.benchmarks;

import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableClientBuilder;
import com.azure.data.tables.models.ListEntitiesOptions;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.models.TableEntityUpdateMode;
import com.azure.data.tables.models.TableTransactionAction;
import com.azure.data.tables.models.TableTransactionActionType;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The side of azure-data-tables, with its defaults. */
public final class DataTablesClient extends Client {
    private @Nullable TableClient table;

    private DataTablesClient() {}

    public static void main(String[] args) throws Exception {
        new DataTablesClient().measure(args);
    }

    @Override
    void run(String job, String connectionString, int size) {
        if (table == null) table = connect(connectionString);
        switch (job) {
            case "first" ->
                read(table.listEntities(new ListEntitiesOptions().setTop(1), null, null)
                        .iterator()
                        .next());
            case "read" -> table.listEntities().forEach(this::read);
            case "load" -> load(table, size);
            case "get" -> {
                table.upsertEntity(entity("p", "r", 1));
                for (int i = 0; i < size; i++) read(table.getEntity("p", "r"));
            }
            case "upsert" -> {
                for (int i = 0; i < size; i++, rows++) {
                    table.upsertEntityWithResponse(
                            new TableEntity("p", "r").addProperty("Text", LONG_TEXT),
                            TableEntityUpdateMode.REPLACE,
                            null,
                            null);
                }
            }
            case "transact" -> {
                for (int i = 0; i < size; i++) rows += transact(table, "p", "r", TRANSACTION_ROWS);
            }

            case "readLarge" -> table.listEntities().forEach(row -> add(Rows.digestOfLarge(row.getProperties())));
            default -> throw new IllegalArgumentException(job);
        }
    }

    private static TableClient connect(String connectionString) {
        return new TableClientBuilder()
                .connectionString(connectionString)
                .tableName("rows")
                .buildClient();
    }

    private static TableEntity entity(String partition, String row, int n) {
        TableEntity entity = new TableEntity(partition, row);
        Rows.properties(n)
                .forEach((name, value) -> entity.addProperty(
                        name, value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value));
        return entity;
    }

    private static int transact(TableClient table, String partition, String prefix, int count) {
        return table.submitTransaction(IntStream.range(0, count)
                        .mapToObj(n -> new TableTransactionAction(
                                TableTransactionActionType.UPSERT_REPLACE, entity(partition, prefix + n, n)))
                        .toList())
                .getTransactionActionResponses()
                .size();
    }

    /** The best that a loop can do: it sorts rows by partition itself, so that every transaction is full. */
    private void load(TableClient target, int size) {
        Map<Integer, List<TableTransactionAction>> batches = new HashMap<>();
        for (int n : shuffled(size)) {
            TableEntity row = entity("load" + n % LOAD_PARTITIONS, Integer.toString(n), n);
            List<TableTransactionAction> batch =
                    batches.computeIfAbsent(n % LOAD_PARTITIONS, partition -> new ArrayList<>());
            batch.add(new TableTransactionAction(TableTransactionActionType.UPSERT_REPLACE, row));
            if (batch.size() == 100) {
                rows += target.submitTransaction(batch)
                        .getTransactionActionResponses()
                        .size();
                batch.clear();
            }
        }
    }

    private void read(TableEntity row) {
        add(Rows.digest(
                row.getPartitionKey(),
                row.getRowKey(),
                (String) row.getProperty("Name"),
                (String) row.getProperty("City"),
                (Integer) row.getProperty("Count"),
                (Long) row.getProperty("Total"),
                (Double) row.getProperty("Price"),
                (Boolean) row.getProperty("Active"),
                ((OffsetDateTime) row.getProperty("Created")).toInstant().toEpochMilli(),
                (UUID) row.getProperty("Id")));
    }
}
