package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The spellings that HTTP allows, and the replies that clients read more of than the status. */
@ExtendWith(EmbeddedTableExtension.class)
class ProtocolTest {
    EmbeddedTableService server;
    RawClient client;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        client = new RawClient(server);
        server.put("People", "a", "1", Map.of("N", 1L));
    }

    static void assertError(HttpResponse<String> reply, int status, String code) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.body()).containsPattern("[\">]" + code + "[\"<]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "multipart/mixed; charset=\"utf-8\"; boundary=b",
                "multipart/mixed;boundary=\"b\";charset=utf-8",
                "Multipart/Mixed ; BOUNDARY=b",
                "multipart/mixed; note=\"boundary=x;\"; boundary=b"
            })
    void aBatchMayHoldOneReadAndSpellItsTypeInAnyWay(String type) throws Exception {
        String read =
                "--b\nContent-Type: application/http\n\nGET /People(PartitionKey='a',RowKey='1') HTTP/1.1\nAccept: application/json\n--b--";
        assertThat(client.send("POST", "/$batch", read, "Content-Type", type).body())
                .contains("HTTP/1.1 200 OK", "\"N\":\"1\"")
                .doesNotContain("changeset");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--b\r\nContent-Type: multipart/mixed; boundary=bb\r\n\r\n--bb--\r\n--b--",
                "--b\r\ncontent-type: multipart/mixed; boundary=c\r\n\r\n\r\n--c\r\n\r\n--c--\r\n--b\r\n"
            })
    void anEmptyChangesetSucceeds(String body) throws Exception {
        HttpResponse<String> reply =
                client.send("POST", "/%24batch", body, "Content-Type", "multipart/mixed; boundary=b");
        assertThat(reply.statusCode()).isEqualTo(202);
        assertThat(reply.body()).doesNotContain("HTTP/1.1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/people(PartitionKey='a',RowKey='1')",
                "//People(RowKey='1',%20PartitionKey='a')/",
                "/People%28PartitionKey%3D%27a%27%2CRowKey%3D%271%27%29",
                "/People/",
                "/People()?$select=%20&$filter="
            })
    void aPathMayBeSpelledInAnyWay(String target) throws Exception {
        assertThat(client.send("GET", target, "", "Accept", "text/xml, Application/JSON; odata=NoMetadata; q=0.9")
                        .body())
                .contains("\"N\":\"1\"")
                .doesNotContain("odata");
    }

    @Test
    void anInsertSaysWhereItsRowIs() throws Exception {
        HttpResponse<String> reply = client.send(
                "POST",
                "/People",
                "{\"PartitionKey\":\"o'k\",\"RowKey\":\"営 +\"}",
                "Prefer",
                "return-no-content",
                "Content-Type",
                "Application/JSON; charset=UTF-8");
        String url = server.endpoint() + "/People(PartitionKey='o''k',RowKey='%E5%96%B6%20%2B')";
        assertThat(Stream.of("Location", "DataServiceId", "Preference-Applied")
                        .map(name -> reply.headers().firstValue(name).orElseThrow()))
                .containsExactly(url, url, "return-no-content");
    }

    @Test
    void oneTableComesAtEachLevelOfMetadata() throws Exception {
        assertThat(client.send("GET", "/Tables('people')?$format=application/json;odata=nometadata", "")
                        .body())
                .isEqualTo("{\"TableName\":\"People\"}");
        assertThat(client.send("GET", "/Tables('People')", "", "Accept", "application/json;odata=fullmetadata")
                        .body())
                .isEqualTo(
                        "{\"odata.metadata\":\"%1$s/$metadata#Tables/@Element\",\"odata.type\":\"devstoreaccount1.Tables\",\"odata.id\":\"%1$s/Tables('People')\",\"odata.editLink\":\"Tables('People')\",\"TableName\":\"People\"}",
                        server.endpoint());
        assertError(client.send("GET", "/Tables('Nobody')", ""), 404, "ResourceNotFound");
        assertError(client.send("POST", "/Tables", "{\"TableName\":\"aa\"}"), 400, "OutOfRangeInput");
        assertError(client.send("GET", "/1table()", ""), 400, "InvalidResourceName");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "", "ends,", ",\"Timestamp\":", ",\"PartitionKey\":", "o'k 営"})
    void aWholeRowAtFullMetadataEqualsASelectOfAllItsProperties(String key) throws Exception {
        server.put("Odd", key, key, Map.of("N", 1L));
        String query = "/Odd()?$format=application/json;odata=fullmetadata";
        String whole = client.send("GET", query, "").body();
        String selected = client.send("GET", query + "&$select=PartitionKey,RowKey,Timestamp,N", "")
                .body();
        assertThat(whole)
                .contains("\"Timestamp@odata.type\":\"Edm.DateTime\"")
                .endsWith(selected.substring(selected.indexOf("\"value\":")));
    }

    @Test
    void aWeakETagOfAnotherFormFailsItsCondition() throws Exception {
        String row = "/People(PartitionKey='a',RowKey='1')";
        assertError(client.send("DELETE", row, "", "If-Match", "W/\"0x5B168C7B6E589D2\""), 412, "ConditionNotMet");
        assertError(client.send("DELETE", row, "", "If-Match", "abc"), 400, "InvalidInput");
    }

    @ParameterizedTest
    @CsvSource({
        "5.0,5.0",
        "0.1,0.1",
        "1e7,10000000.0",
        "1e15,1E+15",
        "0.0001,0.0001",
        "0.00001,1E-05",
        "0.30000000000000004,0.30000000000000004",
        "-1.23456789012346e24,-1.23456789012346E+24"
    })
    void doublesComeBackInDotNetsSpelling(String sent, String returned) throws Exception {
        assertThat(client.send("POST", "/People", "{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"D\":" + sent + "}")
                        .body())
                .endsWith("\"D\":" + returned + "}");
    }

    static Stream<String> badDocuments() {
        String rule =
                "<CorsRule><AllowedOrigins>*</AllowedOrigins><AllowedMethods>GET</AllowedMethods><MaxAgeInSeconds>1</MaxAgeInSeconds></CorsRule>";
        return Stream.of(
                "<Cors>" + rule.repeat(6) + "</Cors>",
                "<Cors>" + rule.replace("GET", "FETCH") + "</Cors>",
                "<Logging>",
                "<HourMetrics><Enabled>true</Enabled></HourMetrics>",
                "<HourMetrics><Enabled>false</Enabled><RetentionPolicy><Enabled>true</Enabled><Days>366</Days></RetentionPolicy></HourMetrics>");
    }

    @ParameterizedTest
    @MethodSource("badDocuments")
    void badPropertiesAreRefusedAndChangeNothing(String sections) throws Exception {
        String target = "/?restype=service&comp=properties";
        String before = client.send("GET", target, "").body();
        assertError(
                client.send("PUT", target, "<StorageServiceProperties>" + sections + "</StorageServiceProperties>"),
                400,
                "InvalidXmlDocument");
        assertThat(client.send("GET", target, "").body()).isEqualTo(before);
    }

    @Test
    void aTableTakesFivePoliciesAndOnlyTheSecondaryHasStats() throws Exception {
        String six = IntStream.range(0, 6)
                .mapToObj(id -> "<SignedIdentifier><Id>" + id + "</Id></SignedIdentifier>")
                .collect(Collectors.joining("", "<SignedIdentifiers>", "</SignedIdentifiers>"));
        assertError(client.send("PUT", "/People?comp=acl", six), 400, "InvalidXmlDocument");
        assertError(client.send("GET", "/?restype=service&comp=stats", ""), 400, "InvalidQueryParameterValue");
        assertError(client.send("DELETE", "-secondary/Tables('People')", ""), 403, "InsufficientAccountPermissions");
    }

    @Test
    void aBrowserMayCallFromAnAllowedOrigin() throws Exception {
        client.send(
                "PUT",
                "/?restype=service&comp=properties",
                "<StorageServiceProperties><Cors><CorsRule><AllowedOrigins>http://app</AllowedOrigins><AllowedMethods>GET</AllowedMethods>"
                        + "<AllowedHeaders>x-ms-*</AllowedHeaders><ExposedHeaders>ETag</ExposedHeaders><MaxAgeInSeconds>1</MaxAgeInSeconds></CorsRule></Cors></StorageServiceProperties>");
        for (String origin : List.of("http://app", "http://other")) {
            assertThat(client.send(
                                    "OPTIONS",
                                    "/People",
                                    "",
                                    "Authorization",
                                    "",
                                    "Origin",
                                    origin,
                                    "Access-Control-Request-Method",
                                    "GET",
                                    "Access-Control-Request-Headers",
                                    "x-ms-date")
                            .statusCode())
                    .isEqualTo(origin.endsWith("app") ? 200 : 403);
        }
        assertThat(client.send("GET", "/People(PartitionKey='a',RowKey='1')", "", "Origin", "http://app")
                        .headers()
                        .firstValue("Access-Control-Expose-Headers"))
                .contains("ETag");
    }

    @Test
    void aSeededMetricsTableCanBeReadButIsNotListed() throws Exception {
        server.put("$MetricsHourPrimaryTransactionsTable", "20240229T1300", "user;All", Map.of("TotalRequests", 5L));
        assertThat(client.send("GET", "/$MetricsHourPrimaryTransactionsTable()", "")
                        .body())
                .contains("TotalRequests");
        assertThat(client.send("GET", "/Tables", "").body()).doesNotContain("Metrics");
        assertError(client.send("POST", "/Tables", "{\"TableName\":\"$MetricsMine\"}"), 400, "InvalidResourceName");
    }
}
