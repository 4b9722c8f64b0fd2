package dev.tablewalk.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.TableService;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.PortalAddresses;
import dev.tablewalk.support.SecureAzurite;
import dev.tablewalk.support.Tls;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;

class ConnectionPropertiesTest extends StarterTest {
    @Test
    void theTestsRunOnTheVersionThatTheBuildNames() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
    }

    @Test
    void aConnectionStringAKeyOrASignatureGivesAService(EmbeddedTableService server) {
        server.put("orders", "p", "r", Map.of());
        String sas = TableService.fromConnectionString(server.connectionString())
                .table("orders")
                .sas(TableSas.of("r", Instant.now().plusSeconds(600)));
        ApplicationContextRunner endpoint = bare.withPropertyValues("tablewalk.endpoint=" + server.endpoint());
        for (ApplicationContextRunner runner : List.of(
                connect(bare, server),
                endpoint.withPropertyValues("tablewalk.sas-token=" + sas),
                endpoint.withPropertyValues(
                        "tablewalk.account-name=devstoreaccount1", "tablewalk.account-key=" + Azurite.KEY))) {
            runner.withBean(
                            TokenCredential.class,
                            () -> request -> Mono.error(new AssertionError("A token was asked for")))
                    .run(context -> assertThat(context.getBean(TableService.class)
                                    .table("orders")
                                    .query())
                            .hasSize(1));
        }
    }

    @Test
    void theApplicationsTokenCredentialSignsIn() {
        SecureAzurite azurite = SecureAzurite.get();
        List<String> scopes = new CopyOnWriteArrayList<>();
        bare.withPropertyValues(
                        "tablewalk.endpoint=" + azurite.endpoint(),
                        "tablewalk.token-scope=api://own/.default",
                        "tablewalk.create-tables=true",
                        ORDERS)
                .withBean(
                        TableServiceCustomizer.class,
                        () -> builder -> builder.httpClient(new OkHttpClient.Builder()
                                .sslSocketFactory(Tls.context().getSocketFactory(), Tls.trustManager())
                                .build()))
                .withBean(TokenCredential.class, () -> request -> {
                    scopes.addAll(request.getScopes());
                    return Mono.just(new AccessToken(
                            SecureAzurite.token("https://storage.azure.com"),
                            OffsetDateTime.now().plusHours(1)));
                })
                .run(context -> assertThat(table(context, Order.class).exists()).isTrue());
        assertThat(scopes).containsExactly("api://own/.default");
    }

    @Test
    void retriesArePropertiesAndACustomiserComesLast(EmbeddedTableService server) {
        server.faults(Faults.none().throttling(1));
        ApplicationContextRunner twice = connect(bare, server)
                .withPropertyValues("tablewalk.retry.max-attempts=2", "tablewalk.retry.first-delay=1ms");
        twice.run(context -> assertThatThrownBy(
                        context.getBean(TableService.class).table("orders")::exists)
                .isInstanceOf(ThrottledException.class));
        assertThat(server.requestCount()).isEqualTo(2);
        twice.withBean(TableServiceCustomizer.class, () -> builder -> builder.retryPolicy(RetryPolicy.none()))
                .run(context -> assertThatThrownBy(
                                context.getBean(TableService.class).table("orders")::exists)
                        .isInstanceOf(ThrottledException.class));
        assertThat(server.requestCount()).isEqualTo(3);
    }

    @Test
    void theApplicationsOwnServiceWinsAndNeedsNoProperties(EmbeddedTableService server) {
        TableService own = TableService.fromConnectionString(server.connectionString());
        bare.withBean(TableService.class, () -> own)
                .run(context -> assertThat(context.getBean(TableService.class)).isSameAs(own));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "create-tables=true|connection-string: it is not set",
                "connection-string=S3cret|connection-string: ",
                "connection-string=|connection-string: ",
                "connection-string=AccountName=a;AccountKey=S3cret!|connection-string: ",
                "conection-string=AccountKey=S3cret|conection-string",
                "endpoint=S3cret|endpoint: ",
                "endpoint=http://127.0.0.1:1/a|account-key, tablewalk.sas-token or a TokenCredential",
                "endpoint=http://127.0.0.1:1/a account-key=S3cret|account-name: it is not set",
                "endpoint=http://127.0.0.1:1/a account-name=a account-key=S3cret!|account-key: ",
                "endpoint=http://127.0.0.1:1/a sas-token=S3cret|sas-token: ",
                "endpoint=http://127.0.0.1:1/a?sig=S3cret sas-token=sig=S3cret|sas-token: another property",
                "endpoint=http://127.0.0.1:1/a connection-string=S3cret|endpoint: it cannot go with",
                "embedded=true attempt-timeout=S3cret|attempt-timeout: the value is not a duration",
                "embedded=true connect-timeout=-1s|connect-timeout: ",
                "embedded=true retry.max-attempts=0|retry.max-attempts: ",
                "embedded=true retry.first-delay=1h|retry.first-delay",
                "embedded=true health.timeout=0s|health.timeout: ",
                "embedded=true tables.orders.name=orders|tables.orders.type: it is not set",
                "embedded=true tables.orders.type=com.example.Missing|tables.orders.type: the value is not the full name of a class",
                "embedded=true tables.orders.type=java.lang.Object|tables.orders.type: ",
                "embedded=true tables.a-b.type=java.lang.Object|tables.a-b.name: "
            })
    void aWrongSettingNamesItsPropertyAndNoSecret(String settings, String words) {
        assertRefused(
                bare.withPropertyValues(Stream.of(settings.split(" "))
                        .map(setting -> "tablewalk." + setting)
                        .toArray(String[]::new)),
                "tablewalk." + words);
    }

    @Test
    void theEmbeddedServiceIsUsedWhenAskedForAndOnlyThen(EmbeddedTableService account) {
        connect(bare, account).run(context -> assertThat(context).doesNotHaveBean(EmbeddedTableService.class));
        connect(embedded, account)
                .withPropertyValues(ORDERS)
                .run(context -> assertThat(table(context, Order.class).exists()).isTrue());
        assertRefused(
                connect(embedded, account).withClassLoader(new FilteredClassLoader(EmbeddedTableService.class)),
                "tablewalk-testkit");
        assertRefused(
                embedded.withPropertyValues(ORDERS)
                        .withBean(
                                TableService.class,
                                () -> TableService.fromConnectionString(account.connectionString())),
                "points at");
        assertThat(account.requestCount()).isZero();
    }

    @Test
    void itRunsWithoutTheOptionalLibraries(EmbeddedTableService server) throws Exception {
        ProcessBuilder command = Jvm.command(
                List.of(),
                MinimalApplication.class,
                "--tablewalk.connection-string=" + server.connectionString(),
                "--tablewalk.create-tables=true",
                "--tablewalk.tables.notes.type=" + MinimalApplication.Note.class.getName());
        int classPath = command.command().indexOf("-cp") + 1;
        command.command()
                .set(
                        classPath,
                        Stream.of(command.command().get(classPath).split(File.pathSeparator))
                                .filter(entry -> !entry.matches(
                                        ".*(actuator|health|micrometer|azure|databind|datatype|slf4j|testkit).*"))
                                .collect(Collectors.joining(File.pathSeparator)));
        Jvm.Result result = Jvm.run(command);
        assertThat(result.out()).as(result.err()).contains("notes exists: true");

        command.command().remove(command.command().size() - 1);
        assertThat(Jvm.run(command).err())
                .contains("Set tablewalk.tables.NAME.type=" + MinimalApplication.Note.class.getName());

        command.command().add("--tablewalk.sas=S3cret");
        assertThat(Jvm.run(command).err())
                .contains("Description:", "no such property: tablewalk.sas")
                .doesNotContain("S3cret", "\tat ");
    }

    @Test
    void anIdeFindsEachPropertyWithItsDescription() throws IOException {
        try (InputStream in =
                TablewalkProperties.class.getResourceAsStream("/META-INF/spring-configuration-metadata.json")) {
            assertThat(new ObjectMapper().readTree(in).get("properties"))
                    .hasSizeGreaterThan(15)
                    .allMatch(property -> property.has("description"))
                    .anyMatch(property -> property.get("name").asText().equals("tablewalk.retry.deadline"));
        }
    }

    @Test
    void aBlankPropertyIsUnset(EmbeddedTableService server) {
        bare.withPropertyValues(
                        "tablewalk.connection-string=",
                        "tablewalk.sas-token= ",
                        "tablewalk.endpoint=" + server.endpoint(),
                        "tablewalk.account-name=devstoreaccount1",
                        "tablewalk.account-key=" + Azurite.KEY)
                .run(context ->
                        assertThat(context.getBean(TableService.class).tables()).isEmpty());
    }

    @Test
    void aBeanOfConnectionDetailsReplacesTheProperties(EmbeddedTableService server) {
        bare.withPropertyValues("tablewalk.endpoint=http://127.0.0.1:1/other", "tablewalk.sas-token=sv=1&sig=S3cret")
                .withBean(TablewalkConnectionDetails.class, () -> server::connectionString)
                .run(context ->
                        assertThat(context.getBean(TableService.class).tables()).isEmpty());
        connect(bare, server)
                .run(context -> assertThat(context.getBean(TablewalkConnectionDetails.class)
                                .getConnectionString())
                        .isEqualTo(server.connectionString()));
    }

    @Test
    void whatThePortalShowsWorksOrSaysWhatToChange() {
        for (String property : List.of("tablewalk.endpoint=", "tablewalk.connection-string=")) {
            PortalAddresses.WORKING.forEach((pasted, endpoint) -> bare.withPropertyValues(property + pasted)
                    .run(context -> assertThat(
                                    context.getBean(TableService.class).endpoint())
                            .hasToString(endpoint)));
            PortalAddresses.REFUSED.forEach(
                    (pasted, advice) -> assertRefused(bare.withPropertyValues(property + pasted), advice));
        }
    }
}
