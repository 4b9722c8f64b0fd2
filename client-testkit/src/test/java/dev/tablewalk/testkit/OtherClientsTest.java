package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.azure.storage.CloudStorageAccount;
import com.microsoft.azure.storage.StorageCredentialsSharedAccessSignature;
import com.microsoft.azure.storage.StorageException;
import com.microsoft.azure.storage.table.CloudTable;
import com.microsoft.azure.storage.table.DynamicTableEntity;
import com.microsoft.azure.storage.table.EntityProperty;
import com.microsoft.azure.storage.table.SharedAccessTablePolicy;
import com.microsoft.azure.storage.table.TableBatchOperation;
import com.microsoft.azure.storage.table.TableOperation;
import com.microsoft.azure.storage.table.TablePayloadFormat;
import com.microsoft.azure.storage.table.TablePermissions;
import com.microsoft.azure.storage.table.TableQuery;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Npm;
import java.io.File;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Microsoft's clients for Node, and its older one for Java. */
@ExtendWith(EmbeddedTableExtension.class)
class OtherClientsTest {
    EmbeddedTableService server;
    CloudTable table;

    @BeforeEach
    void connect(EmbeddedTableService server) throws Exception {
        this.server = server;
        server.faults(Faults.seeded(1).awkwardPaging());
        table = CloudStorageAccount.parse(server.connectionString())
                .createCloudTableClient()
                .getTableReference("People");
        assertThat(table.createIfNotExists()).isTrue();
    }

    @Test
    void theNodeClientsPassTheirContract() throws Exception {
        ProcessBuilder node = new ProcessBuilder("node", "src/test/js/contract.js", server.connectionString());
        node.environment()
                .put(
                        "NODE_PATH",
                        Npm.install("@azure/data-tables", "13.3.2").resolve("node_modules")
                                + File.pathSeparator
                                + Npm.install("azure-storage", "2.10.7").resolve("node_modules"));
        node.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy|AZURE_.*"));
        Jvm.Result result = Jvm.run(node);
        assertThat(result.out().lines())
                .as(result.err())
                .containsExactly("types", "paging", "transactions", "signatures", "policies", "olderBatches");
    }

    static DynamicTableEntity row(String key) {
        return new DynamicTableEntity("p", key);
    }

    static TableQuery<DynamicTableEntity> all() {
        return TableQuery.from(DynamicTableEntity.class);
    }

    @ParameterizedTest
    @EnumSource(
            value = TablePayloadFormat.class,
            names = {"Json", "JsonFullMetadata"})
    void allTypesRoundTrip(TablePayloadFormat format) throws Exception {
        table.getServiceClient().getDefaultRequestOptions().setTablePayloadFormat(format);
        DynamicTableEntity row = row("o'k 営 +");
        row.getProperties()
                .putAll(Map.of(
                        "S",
                        new EntityProperty("営業"),
                        "I",
                        new EntityProperty(1),
                        "L",
                        new EntityProperty(2L),
                        "D",
                        new EntityProperty(3.0),
                        "B",
                        new EntityProperty(true),
                        "T",
                        new EntityProperty(new Date(1_600_000_000_123L)),
                        "G",
                        new EntityProperty(new UUID(1, 2)),
                        "X",
                        new EntityProperty(new byte[] {0, -1})));
        table.execute(TableOperation.insert(row));
        DynamicTableEntity read = table.execute(TableOperation.retrieve("p", row.getRowKey(), DynamicTableEntity.class))
                .getResultAsType();
        assertThat(read.getProperties())
                .hasSize(8)
                .allSatisfy((name, value) -> assertThat(value)
                        .returns(row.getProperties().get(name).getEdmType(), EntityProperty::getEdmType)
                        .returns(row.getProperties().get(name).getValueAsString(), EntityProperty::getValueAsString));
        table.execute(TableOperation.merge(read));
        assertThatThrownBy(() -> table.execute(TableOperation.replace(row)))
                .isInstanceOfSatisfying(
                        StorageException.class,
                        e -> assertThat(e.getHttpStatusCode()).isEqualTo(412));
    }

    @Test
    void pagesAreFollowed() {
        for (int i = 0; i < 2500; i++) server.put("People", "p" + i % 7, "r" + i, Map.of("N", i));
        assertThat(table.execute(all().where("N ge 100"))).hasSize(2400);
        assertThat(table.getServiceClient().listTables()).containsExactly("People");
    }

    @Test
    void aBatchIsAllOrNothingOrOneRead() throws Exception {
        TableBatchOperation writes = new TableBatchOperation();
        writes.insert(row("1"), true);
        writes.insertOrMerge(row("2"));
        assertThat(table.execute(writes)).hasSize(2).allMatch(result -> result.getEtag() != null);
        writes.add(0, TableOperation.insert(row("3")));
        assertThatThrownBy(() -> table.execute(writes))
                .isInstanceOfSatisfying(
                        StorageException.class,
                        e -> assertThat(e.getErrorCode()).isEqualTo("EntityAlreadyExists"));
        assertThat(table.execute(all())).hasSize(2);

        TableBatchOperation read = new TableBatchOperation();
        read.retrieve("p", "2", DynamicTableEntity.class);
        assertThat(table.execute(read)
                        .get(0)
                        .<DynamicTableEntity>getResultAsType()
                        .getRowKey())
                .isEqualTo("2");
    }

    @Test
    void aSignatureHasItsOwnTermsOrThoseOfAPolicy() throws Exception {
        table.execute(TableOperation.insert(row("1")));
        SharedAccessTablePolicy terms = new SharedAccessTablePolicy();
        terms.setPermissionsFromString("r");
        terms.setSharedAccessExpiryTime(Date.from(Instant.now().plusSeconds(3600)));
        assertThat(signed(terms, null).execute(all())).hasSize(1);
        assertThatThrownBy(() -> signed(terms, null).execute(TableOperation.insert(row("2"))))
                .isInstanceOf(StorageException.class);

        TablePermissions policies = new TablePermissions();
        policies.getSharedAccessPolicies().put("readers", terms);
        table.uploadPermissions(policies);
        assertThat(table.downloadPermissions().getSharedAccessPolicies()).containsOnlyKeys("readers");
        TableOperation get = TableOperation.retrieve("p", "1", DynamicTableEntity.class);
        assertThat(signed(null, "readers").execute(get).getHttpStatusCode()).isEqualTo(200);
        assertThatThrownBy(() -> signed(terms, "readers").execute(get))
                .isInstanceOfSatisfying(
                        StorageException.class,
                        e -> assertThat(e.getHttpStatusCode()).isEqualTo(400));
        table.uploadPermissions(new TablePermissions());
        assertThatThrownBy(() -> signed(null, "readers").execute(get))
                .isInstanceOfSatisfying(
                        StorageException.class,
                        e -> assertThat(e.getHttpStatusCode()).isEqualTo(403));
    }

    CloudTable signed(SharedAccessTablePolicy terms, String policy) throws Exception {
        return new CloudTable(
                table.getUri(),
                new StorageCredentialsSharedAccessSignature(
                        table.generateSharedAccessSignature(terms, policy, null, null, null, null)));
    }
}
