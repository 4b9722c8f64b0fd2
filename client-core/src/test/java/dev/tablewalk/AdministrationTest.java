package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.data.tables.TableServiceClient;
import com.azure.data.tables.TableServiceClientBuilder;
import com.azure.data.tables.sas.TableSasIpRange;
import com.azure.data.tables.sas.TableSasPermission;
import com.azure.data.tables.sas.TableSasProtocol;
import com.azure.data.tables.sas.TableSasSignatureValues;
import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.admin.AccountSas;
import dev.tablewalk.admin.ServiceProperties;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.Credential;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.Azurite;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** On Azurite, with Microsoft's SDK as a witness. */
class AdministrationTest {
    String connectionString() {
        return Azurite.connectionString();
    }

    static final Instant SOON = Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
    TableService service;
    TableServiceClient microsoft;
    Table table;

    @BeforeEach
    void connect() {
        service = TableService.fromConnectionString(connectionString());
        microsoft = new TableServiceClientBuilder()
                .connectionString(connectionString())
                .buildClient();
        table = service.table(Fixtures.uniqueName());
        table.create();
        table.insert(Fixtures.row("営 +", "r"));
    }

    TableService with(String sas) {
        return TableService.builder()
                .endpoint(service.endpoint().toString())
                .credential(Credential.sas(sas))
                .build();
    }

    @Test
    void signaturesAreAcceptedOnTheirTerms() {
        TableSas terms = TableSas.of("ar", SOON)
                .startsAt(SOON.minusSeconds(7200))
                .rows(new EntityKey("営 +", "a"), new EntityKey("営 +", "z"))
                .addresses("127.0.0.1-127.0.0.9");
        assertThat(with(table.sas(terms)).table(table.name()).query()).hasSize(1);
        assertThatThrownBy(() ->
                        with(table.sas(terms.httpsOnly())).table(table.name()).exists())
                .isInstanceOf(AuthenticationException.class);
        assertThatThrownBy(() -> with(table.sas(terms).replace("erk=z", "erk=zz"))
                        .table(table.name())
                        .exists())
                .isInstanceOf(AuthenticationException.class);
        TableService account = with(service.sas(AccountSas.of("rl", "sco", SOON)
                .startsAt(SOON.minusSeconds(7200))
                .addresses("127.0.0.1")));
        assertThat(account.tables()).contains(table.name());
        assertThatThrownBy(() -> account.table(table.name()).delete()).isInstanceOf(AuthenticationException.class);
    }

    @Test
    void aSignatureWithEveryTermEqualsMicrosofts() {
        String theirs = microsoft
                .getTableClient(table.name())
                .generateSas(
                        new TableSasSignatureValues(SOON.atOffset(ZoneOffset.UTC), TableSasPermission.parse("raud"))
                                .setVersion("2019-02-02")
                                .setStartTime(Instant.EPOCH.atOffset(ZoneOffset.UTC))
                                .setIdentifier("id")
                                .setProtocol(TableSasProtocol.HTTPS_ONLY)
                                .setSasIpRange(TableSasIpRange.parse("127.0.0.1"))
                                .setStartPartitionKey("a")
                                .setStartRowKey("b")
                                .setEndPartitionKey("c")
                                .setEndRowKey("d"));
        String ours = table.sas(TableSas.ofPolicy("id")
                .permissions("duar")
                .expiresAt(SOON)
                .startsAt(Instant.EPOCH)
                .httpsOnly()
                .addresses("127.0.0.1")
                .rows(new EntityKey("a", "b"), new EntityKey("c", "d")));
        assertThat(ours.split("&")).containsExactlyInAnyOrder(theirs.split("&"));
    }

    @Test
    void aStoredPolicyGrantsUntilItIsRemoved() {
        List<AccessPolicy> policies = List.of(new AccessPolicy("<readers> & co", "r", SOON.minusSeconds(7200), SOON));
        table.setAccessPolicies(policies);
        assertThat(table.accessPolicies()).isEqualTo(policies);
        assertThat(microsoft
                        .getTableClient(table.name())
                        .getAccessPolicies()
                        .getIdentifiers()
                        .get(0)
                        .getId())
                .isEqualTo("<readers> & co");
        Table granted = with(table.sas(TableSas.ofPolicy("<readers> & co"))).table(table.name());
        assertThat(granted.query()).hasSize(1);
        table.setAccessPolicies(List.of());
        assertThat(table.accessPolicies()).isEmpty();
        assertThatThrownBy(granted::exists).isInstanceOf(AuthenticationException.class);
    }

    @Test
    void propertiesAreSetSectionBySection() {
        ServiceProperties all = new ServiceProperties(
                new ServiceProperties.Logging(true, false, true, 7),
                new ServiceProperties.Metrics(true, true, 0),
                new ServiceProperties.Metrics(false, false, 0),
                List.of(new ServiceProperties.CorsRule(
                        List.of("https://a.example", "https://b.example"),
                        List.of("GET"),
                        List.of("x-ms-*"),
                        List.of("ETag"),
                        60)));
        service.setProperties(all);
        assertThat(service.properties()).isEqualTo(all);
        assertThat(microsoft.getProperties().getLogging().getRetentionPolicy().getDaysToRetain())
                .isEqualTo(7);
        service.setProperties(new ServiceProperties(null, null, null, List.of()));
        assertThat(service.properties())
                .isEqualTo(new ServiceProperties(all.logging(), all.hourMetrics(), all.minuteMetrics(), List.of()));
    }

    @Test
    void theSecondaryIsForReading() {
        assertThat(service.replicationStats().status()).isEqualTo("live");
        assertThat(service.secondary().table(table.name()).query()).hasSize(1);
        assertThatThrownBy(() -> service.secondary().table(table.name()).delete())
                .hasMessageContaining("only be read");
        assertThat(TableService.fromConnectionString("AccountName=acme;AccountKey=a2V5")
                        .secondary()
                        .endpoint())
                .hasToString("https://acme-secondary.table.core.windows.net/");
    }

    @Test
    void badTermsAreRefused() {
        TableSas terms = TableSas.of("r", SOON);
        List<Runnable> calls = List.of(
                () -> terms.permissions("rw"),
                () -> terms.startsAt(SOON),
                () -> terms.partitions("", ""),
                () -> terms.addresses("1.2.3"),
                () -> TableSas.ofPolicy("a\nb"),
                () -> table.setAccessPolicies(Collections.nCopies(6, new AccessPolicy("a", null, null, null))),
                () -> service.setProperties(
                        new ServiceProperties(new ServiceProperties.Logging(true, true, true, 366), null, null, null)));
        for (Runnable call : calls) assertThatIllegalArgumentException().isThrownBy(call::run);
    }
}
