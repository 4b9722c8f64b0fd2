package dev.tablewalk.benchmarks;

import static java.util.Objects.requireNonNull;

import com.microsoft.azure.storage.CloudStorageAccount;
import com.microsoft.azure.storage.table.CloudTable;
import com.microsoft.azure.storage.table.DynamicTableEntity;
import com.microsoft.azure.storage.table.EntityProperty;
import com.microsoft.azure.storage.table.TableQuery;
import java.util.function.Function;

/** The side of azure-storage, Microsoft's retired client, with its defaults. */
public final class LegacyClient extends Client {
    private LegacyClient() {}

    public static void main(String[] args) throws Exception {
        new LegacyClient().measure(args);
    }

    @Override
    @SuppressWarnings("JavaUtilDate") // It has no other type for times.
    void run(String job, String connectionString, int size) throws Exception {
        CloudTable table = CloudStorageAccount.parse(connectionString)
                .createCloudTableClient()
                .getTableReference("rows");
        TableQuery<DynamicTableEntity> query = TableQuery.from(DynamicTableEntity.class);
        for (DynamicTableEntity row : table.execute(job.equals("first") ? query.take(1) : query)) {
            Function<String, EntityProperty> value =
                    name -> requireNonNull(row.getProperties().get(name));
            add(Rows.digest(
                    row.getPartitionKey(),
                    row.getRowKey(),
                    value.apply("Name").getValueAsString(),
                    value.apply("City").getValueAsString(),
                    value.apply("Count").getValueAsInteger(),
                    value.apply("Total").getValueAsLong(),
                    value.apply("Price").getValueAsDouble(),
                    value.apply("Active").getValueAsBoolean(),
                    value.apply("Created").getValueAsDate().getTime(),
                    value.apply("Id").getValueAsUUID()));
        }
    }
}
