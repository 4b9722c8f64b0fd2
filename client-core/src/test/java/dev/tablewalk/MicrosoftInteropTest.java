package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableServiceClientBuilder;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.sas.TableSasPermission;
import com.azure.data.tables.sas.TableSasSignatureValues;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Azurite;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each client reads what the other wrote, on Azurite. */
class MicrosoftInteropTest {
    final Entity ours = Fixtures.allTypes("営業 部", "100%");
    TableClient microsoft;
    Table table;

    @BeforeEach
    void connect() {
        microsoft = new TableServiceClientBuilder()
                .connectionString(Azurite.connectionString())
                .buildClient()
                .createTable(Fixtures.uniqueName());
        table = TableService.fromConnectionString(Azurite.connectionString()).table(microsoft.getTableName());
    }

    Map<String, Object> theirs() {
        Map<String, Object> values = new HashMap<>(ours.properties());
        values.put("When", ours.getInstant("When").atOffset(ZoneOffset.UTC));
        return values;
    }

    @Test
    void theyReadWhatWeWrite() {
        String etag = table.insert(ours);
        TableEntity read = microsoft.getEntity(ours.partitionKey(), ours.rowKey());
        assertThat(read.getProperties()).containsAllEntriesOf(theirs());
        assertThat(read.getETag()).isEqualTo(etag);
    }

    @Test
    void weReadWhatTheyWrite() {
        // Their client does not annotate a Double, and Azurite then stores a whole one as an Int32.
        microsoft.createEntity(new TableEntity(ours.partitionKey(), ours.rowKey())
                .setProperties(theirs())
                .addProperty("Whole", 500.5));
        assertThat(table.query())
                .containsExactly(ours.toBuilder().set("Whole", 500.5).build());
    }

    @Test
    void theirSasIsOurCredential() {
        String sas = microsoft.generateSas(
                new TableSasSignatureValues(OffsetDateTime.now().plusHours(1), TableSasPermission.parse("ra")));
        try (TableService limited = TableService.fromConnectionString(
                "TableEndpoint=" + Azurite.endpoint() + ";SharedAccessSignature=?" + sas)) {
            Table same = limited.table(table.name());
            same.insert(ours);
            assertThat(same.query().partition(ours.partitionKey())).containsExactly(ours);
            assertThatThrownBy(() -> same.delete(ours.withAnyEtag()))
                    .isInstanceOf(AuthenticationException.class)
                    .hasMessageContaining("does not cover");
        }
    }

    @Test
    void aRowPastOurLimitsCanBeReadAndWrittenBack() {
        TableEntity odd = new TableEntity("p", "r").addProperty("cs(User-Agent)", "x");
        for (int i = 0; i < 300; i++) odd.addProperty("P" + i, i);
        microsoft.createEntity(odd);
        table.update(
                "p",
                "r",
                row -> row.toBuilder().set("P0", -1).set("cs(User-Agent)", "y").build());
        assertThat(table.get("p", "r").orElseThrow().properties())
                .hasSize(301)
                .containsEntry("P0", -1)
                .containsEntry("cs(User-Agent)", "y");
    }
}
