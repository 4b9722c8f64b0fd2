package dev.tablewalk;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static dev.tablewalk.Fixtures.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.common.Json;
import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.admin.ReplicationStats;
import dev.tablewalk.admin.ServiceProperties;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replies of the real services, as recorded by the test suites of Microsoft's SDKs. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecordingsTest extends MockedService {
    static final String NAME_HEADER = "x-test-recording";

    /** The recordings that the mock has really sent to the client. */
    static final Set<String> REPLAYED = ConcurrentHashMap.newKeySet();

    static {
        MOCK.addMockServiceRequestListener((request, response) -> {
            if (response.getHeaders().getHeader(NAME_HEADER).isPresent()) {
                REPLAYED.add(response.getHeaders().getHeader(NAME_HEADER).firstValue());
            }
        });
    }

    @SuppressWarnings("unchecked")
    static ResponseDefinitionBuilder recording(String name) throws IOException {
        Map<String, Object> file =
                Json.read(Files.readString(Project.externalData("recordings").resolve(name + ".json")), Map.class);
        Map<String, Object> response = (Map<String, Object>) file.get("response");
        ResponseDefinitionBuilder reply = aResponse()
                .withStatus((Integer) response.get("status"))
                .withBody(((String) response.get("body")).getBytes(UTF_8));
        ((Map<String, String>) response.get("headers")).forEach((header, value) -> {
            if (!header.matches("(?i)transfer-encoding|content-length|connection")) reply.withHeader(header, value);
        });
        return reply.withHeader(NAME_HEADER, name);
    }

    static List<Write> inserts(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Write.insert(row("p", "r" + i)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"query-minimalmetadata-all-types", "query-fullmetadata-all-types"})
    void allTypes(String name) throws IOException {
        reply(recording(name));
        List<Entity> rows = table.query().stream().toList();
        assertThat(rows)
                .hasSize(2)
                .first()
                .isEqualTo(Entity.builder("partition1", "row1")
                        .set("StringProperty", "stringSample")
                        .set("BooleanProperty", true)
                        .set("BinaryProperty", "SampleStringInBuffer!".getBytes(UTF_8))
                        .set("Int32Property", 42)
                        .set("Int64Property", 5432873627392L)
                        .set("DoubleProperty", 4.81516)
                        .set("GuidProperty", UUID.fromString("dd3cb8f8-93b7-44e2-b74a-c0aa3b27a6d2"))
                        .set("DateTimeProperty", Instant.parse("2014-05-07T08:20:53Z"))
                        .build());
        assertThat(rows.get(0).etag().orElseThrow())
                .contains(rows.get(0).timestamp().orElseThrow().toString().substring(17, 27));
    }

    @Test
    void withoutMetadataNoTypeIsGuessed() throws IOException {
        reply(recording("query-nometadata-all-types"));
        Entity row = table.query().first().orElseThrow();
        assertThat(row.getString("Int64Property")).isEqualTo("5432873627392");
        assertThat(row.etag()).isEmpty();
        assertThat(row.timestamp()).contains(Instant.parse("2017-01-05T03:26:23.482704Z"));
    }

    @Test
    void extremeNumbers() throws IOException {
        reply(recording("get-double-and-int64-edges"));
        assertThat(table.get("partition1", "row1").orElseThrow().properties())
                .containsAllEntriesOf(Map.of(
                        "NanDouble",
                        Double.NaN,
                        "DoubleInInt",
                        10.0,
                        "PositiveInfinityDouble",
                        Double.POSITIVE_INFINITY,
                        "NegativeInfinityDouble",
                        Double.NEGATIVE_INFINITY,
                        "MinDouble",
                        Double.MIN_VALUE,
                        "MaxDouble",
                        Double.MAX_VALUE,
                        "MaxInt64",
                        Long.MAX_VALUE,
                        "MinInt64",
                        Long.MIN_VALUE));
    }

    @Test
    void aSelectedButAbsentProperty() throws IOException {
        reply(recording("get-select-missing-property"));
        assertThat(table.get("p", "r", "age", "sex", "xyz"))
                .contains(Entity.builder("p", "r")
                        .set("age", 39L)
                        .set("sex", "male")
                        .build());
    }

    @Test
    void awkwardKeysThenAnEmptyPage() throws IOException {
        reply(recording("query-continuation-awkward-keys"), recording("query-empty-page"));
        assertThat(table.query().map(Entity::partitionKey).stream().toList())
                .hasSize(9)
                .containsOnly("partition1-ô- -'-\"-%20-%27-pk");
        assertThat(requests().get(1).queryParameter("NextRowKey").firstValue())
                .isEqualTo("1!36!cm93LcO0LSAtJyctIi0lMjAtJTI3LXJrMTg-");
    }

    @Test
    void errorsInJsonAndXml() throws IOException {
        reply(recording("error-json-409-entity-exists"));
        assertThat(catchThrowableOfType(EntityExistsException.class, () -> table.insert(row("p", "r")))
                        .requestId())
                .contains("e9c8caae-0002-0027-49ce-593933000000");
        reply(recording("error-xml-404-table-not-found"));
        assertThatThrownBy(() -> table.get("p", "r"))
                .isInstanceOf(TableNotFoundException.class)
                .hasMessageContaining("does not exist. (1 attempt");
        reply(recording("error-json-401-bearer-challenge"));
        assertThat(catchThrowableOfType(AuthenticationException.class, table::create)
                        .code())
                .isEqualTo("NoAuthenticationInformation");
    }

    @Test
    void aBatchThatSucceeds() throws IOException {
        reply(recording("batch-success-all-operations"));
        List<Write> writes = new ArrayList<>(inserts(6));
        writes.set(1, Write.deleteAnyVersion("p", "r1"));
        assertThat(table.transact(writes))
                .extracting(etag -> etag.startsWith("W/\"datetime'"))
                .containsExactly(true, false, true, true, true, true);
    }

    @ParameterizedTest
    @CsvSource({
        "batch-failure-index-2,3,409,EntityAlreadyExists,2",
        "batch-failure-without-index,1,412,UpdateConditionNotSatisfied,0",
        "batch-failure-without-index,2,412,UpdateConditionNotSatisfied,-1",
        "cosmos-batch-failure-mixed-line-endings,3,409,EntityAlreadyExists,2",
        "cosmos-batch-failure-outer-400,4,400,InvalidDuplicateRow,3"
    })
    void batchesThatFail(String name, int writes, int status, String code, int index) throws IOException {
        reply(recording(name));
        TableException failure = catchThrowableOfType(TableException.class, () -> table.transact(inserts(writes)));
        assertThat(List.of(
                        failure.status(), failure.code(), failure.writeIndex().orElse(-1)))
                .containsExactly(status, code, index);
        assertThat(failure.key().map(EntityKey::rowKey).orElse("r-1")).isEqualTo("r" + index);
    }

    @Test
    void accessPolicies() throws IOException {
        reply(recording("acl-three-policies"));
        Instant time = Instant.parse("2021-06-08T02:10:09Z");
        assertThat(table.accessPolicies())
                .containsExactly(
                        new AccessPolicy("empty", null, null, null),
                        new AccessPolicy("partial", "r", null, null),
                        new AccessPolicy("full", "r", time, time));
        reply(recording("error-xml-404-table-not-found"));
        assertThatThrownBy(() -> table.setAccessPolicies(List.of())).isInstanceOf(TableNotFoundException.class);
    }

    @Test
    void propertiesAndStats() throws IOException {
        reply(recording("service-properties"), recording("service-stats"));
        TableService service = client().endpoint(endpoint() + "/account").build();
        ServiceProperties properties = service.properties();
        assertThat(properties.logging()).isEqualTo(new ServiceProperties.Logging(true, true, true, 1));
        assertThat(properties.minuteMetrics()).isEqualTo(new ServiceProperties.Metrics(true, true, 1));
        assertThat(properties.cors())
                .hasSize(2)
                .first()
                .extracting("allowedOrigins", "maxAgeSeconds")
                .containsExactly(List.of("www.ab.com", "www.bc.com"), 500);
        assertThat(service.replicationStats())
                .isEqualTo(new ReplicationStats("live", Instant.parse("2017-01-05T03:05:30Z")));
        assertThat(urls())
                .containsExactly(
                        "/account/?restype=service&comp=properties", "/account-secondary/?restype=service&comp=stats");
    }

    @Test
    void aChallengeNamesTheTenantForOneMoreTry() throws Exception {
        List<String> asked = new ArrayList<>();
        Table secured = secureClient()
                .credential(Credential.bearer((scope, tenant) -> {
                    asked.add(scope + " " + tenant);
                    return new TokenProvider.Token(
                            "secret" + asked.size(), Instant.now().plusSeconds(3600));
                }))
                .retryPolicy(RetryPolicy.none())
                .build()
                .table("rows");
        reply(recording("error-json-401-bearer-challenge"), written());
        secured.create();
        assertThat(asked)
                .containsExactly(
                        "https://storage.azure.com/.default null",
                        "https://storage.azure.com/.default 00000000-0000-0000-0000-000000000000");
        assertThat(requests())
                .extracting(request -> request.getHeader("Authorization"))
                .containsExactly("Bearer secret1", "Bearer secret2");
        reply(recording("error-json-401-bearer-challenge"));
        assertThat(catchThrowableOfType(AuthenticationException.class, secured::create)
                        .attempts())
                .isEqualTo(2);
    }

    /** Runs last, and holds only when the whole class has run. */
    @Test
    @Order(Integer.MAX_VALUE)
    void everyRecordingIsReplayed() throws IOException {
        try (Stream<Path> files = Files.list(Project.externalData("recordings"))) {
            assertThat(REPLAYED)
                    .containsExactlyInAnyOrderElementsOf(
                            files.map(file -> file.getFileName().toString().replace(".json", ""))
                                    .toList());
        }
    }

    @Test
    void cosmosEntities() throws IOException {
        reply(recording("cosmos-get-all-types"));
        Entity row = table.get("pk001", "1").orElseThrow();
        assertThat(row.properties().values().stream()
                        .map(value -> EdmType.of(value).orElseThrow()))
                .containsExactlyInAnyOrder(EdmType.values());
        assertThat(row.getInstant("DateTime")).isEqualTo("2013-08-02T17:37:43.0090043Z");
    }

    @Test
    void cosmosTokensSurviveACursor() throws IOException {
        reply(recording("cosmos-query-continuation"), page());
        table.query()
                .after(Cursor.parse(table.query().page(1).next().orElseThrow().encode()))
                .page(1);
        assertThat(requests().get(1).queryParameter("NextPartitionKey").firstValue())
                .startsWith("{\"token\":\"+RID:~VX02AP0Ta5ABAAAAAAAAAA==#RT:1")
                .endsWith("\"FF\"}}");
        assertThat(requests().get(1).queryParameter("NextRowKey").firstValue()).isEqualTo("NA");
    }
}
