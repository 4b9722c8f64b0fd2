package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.azure.core.credential.AzureNamedKeyCredential;
import com.azure.core.exception.HttpResponseException;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableServiceClient;
import com.azure.data.tables.TableServiceClientBuilder;
import com.azure.data.tables.models.ListEntitiesOptions;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.models.TableEntityUpdateMode;
import com.azure.data.tables.models.TableItem;
import com.azure.data.tables.models.TableTransactionAction;
import com.azure.data.tables.models.TableTransactionActionType;
import com.azure.data.tables.models.TableTransactionFailedException;
import com.azure.data.tables.sas.TableAccountSasPermission;
import com.azure.data.tables.sas.TableAccountSasResourceType;
import com.azure.data.tables.sas.TableAccountSasService;
import com.azure.data.tables.sas.TableAccountSasSignatureValues;
import com.azure.data.tables.sas.TableSasPermission;
import com.azure.data.tables.sas.TableSasSignatureValues;
import dev.tablewalk.testkit.internal.store.Account;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Microsoft's SDK as a second client of the embedded service. */
@ExtendWith(EmbeddedTableExtension.class)
class MicrosoftClientTest {
    EmbeddedTableService server;
    TableServiceClient service;
    TableClient table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        service = new TableServiceClientBuilder()
                .connectionString(server.connectionString())
                .buildClient();
        table = service.createTable("People");
    }

    @Test
    void theTestAndItsSetUpShareOneService(EmbeddedTableService same) {
        assertThat(same).isSameAs(server);
    }

    @Test
    void tablesAreCreatedListedAndDeleted() {
        service.createTable("Other");
        assertStatus(409, () -> service.createTable("PEOPLE"));
        assertThat(service.listTables().stream().map(TableItem::getName)).containsExactly("Other", "People");
        service.deleteTable("Other");
        assertThat(service.listTables().stream().map(TableItem::getName)).containsExactly("People");
    }

    @Test
    void allTypesRoundTrip() {
        Map<String, Object> values = Map.of(
                "S",
                "営業 \"x\"",
                "I",
                1,
                "L",
                2L,
                "D",
                3.0,
                "B",
                true,
                "T",
                OffsetDateTime.parse("2020-01-02T03:04:05.0834316Z"),
                "G",
                UUID.randomUUID(),
                "X",
                new byte[] {1, -2});
        table.createEntity(new TableEntity("p q", "100%").setProperties(values));
        assertThat(table.getEntity("p q", "100%").getProperties()).containsAllEntriesOf(values);
    }

    @Test
    void etagsGuardWrites() {
        table.createEntity(new TableEntity("p", "r").addProperty("A", 1));
        TableEntity stale = table.getEntity("p", "r");
        table.upsertEntity(new TableEntity("p", "r").addProperty("B", 2));
        assertThat(table.getEntity("p", "r").getProperties())
                .containsEntry("A", 1)
                .containsEntry("B", 2);
        assertStatus(412, () -> table.updateEntityWithResponse(stale, TableEntityUpdateMode.REPLACE, true, null, null));
        table.updateEntity(new TableEntity("p", "r").addProperty("C", 3), TableEntityUpdateMode.REPLACE);
        assertThat(table.getEntity("p", "r").getProperties()).containsKey("C").doesNotContainKeys("A", "B");
        table.deleteEntity("p", "r");
        assertStatus(404, () -> table.getEntity("p", "r"));
    }

    @Test
    void aBatchIsAllOrNothing() {
        table.submitTransaction(List.of(insert("1"), insert("2")));
        TableTransactionFailedException failure = catchThrowableOfType(
                TableTransactionFailedException.class,
                () -> table.submitTransaction(List.of(insert("3"), insert("2"))));
        assertThat(failure.getFailedTransactionActionIndex()).isEqualTo(1);
        assertThat(table.listEntities().stream().map(TableEntity::getRowKey)).containsExactly("1", "2");
    }

    @Test
    void pagesAreFollowed() {
        for (int i = 0; i < 2500; i++) server.put("People", "p" + i % 7, "r" + i, Map.of("N", i));
        server.faults(Faults.seeded(3).shortPages(0.5).partitionBreaks(1).emptyPages(0.3));
        assertThat(table.listEntities(new ListEntitiesOptions().setFilter("N ge 100"), null, null).stream()
                        .map(row -> row.getProperty("N")))
                .hasSize(2400)
                .doesNotHaveDuplicates();
    }

    @Test
    void aWrongKeyIsRefused() {
        TableServiceClient wrong = new TableServiceClientBuilder()
                .endpoint(server.endpoint())
                .credential(new AzureNamedKeyCredential(Account.NAME, "d3Jvbmc="))
                .buildClient();
        assertStatus(403, () -> wrong.createTable("Other"));
    }

    @Test
    void aTableSasLimitsPermissionsAndKeys() {
        for (String partition : List.of("a", "b", "c")) server.put("People", partition, "r", Map.of());
        String sas = table.generateSas(
                new TableSasSignatureValues(OffsetDateTime.now().plusHours(1), TableSasPermission.parse("r"))
                        .setStartPartitionKey("b")
                        .setStartRowKey("a")
                        .setEndRowKey("z")
                        .setEndPartitionKey("b"));
        TableClient limited = withSas(sas).getTableClient("People");
        assertThat(limited.listEntities().stream().map(TableEntity::getPartitionKey))
                .containsExactly("b");
        assertStatus(403, () -> limited.getEntity("a", "r"));
        assertStatus(403, () -> limited.createEntity(new TableEntity("b", "new")));
        assertStatus(
                403,
                () -> withSas(sas.replace("sp=r", "sp=ra"))
                        .getTableClient("People")
                        .getEntity("b", "r"));
    }

    @Test
    void anAccountSasWorksUntilItExpires() {
        String sas = service.generateAccountSas(new TableAccountSasSignatureValues(
                OffsetDateTime.now().plusHours(1),
                TableAccountSasPermission.parse("rl"),
                TableAccountSasService.parse("t"),
                TableAccountSasResourceType.parse("sco")));
        assertThat(withSas(sas).listTables()).hasSize(1);
        server.faults(Faults.none().clockOffset(Duration.ofHours(2)));
        assertStatus(403, () -> withSas(sas).listTables().iterator().hasNext());
    }

    private TableServiceClient withSas(String sas) {
        return new TableServiceClientBuilder()
                .endpoint(server.endpoint())
                .sasToken(sas)
                .buildClient();
    }

    private static TableTransactionAction insert(String row) {
        return new TableTransactionAction(TableTransactionActionType.CREATE, new TableEntity("p", row));
    }

    private static void assertStatus(int status, Runnable call) {
        assertThat(catchThrowableOfType(HttpResponseException.class, call::run)
                        .getResponse()
                        .getStatusCode())
                .isEqualTo(status);
    }
}
