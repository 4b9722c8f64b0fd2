package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What no well-behaved client sends, over plain HTTP. */
@ExtendWith(EmbeddedTableExtension.class)
class StrictnessTest {

    EmbeddedTableService server;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        server.put("People", "a", "1", Map.of("N", 1L));
        server.put("People", "b", "1", Map.of());
    }

    static Stream<Arguments> badRows() {
        return Stream.of(
                Arguments.of("\"S\":\"" + "x".repeat(32_769) + "\"", "PropertyValueTooLarge"),
                Arguments.of(members(253, "1"), "TooManyProperties"),
                Arguments.of(members(17, "\"" + "x".repeat(32_000) + "\""), "EntityTooLarge"),
                Arguments.of("\"a-b\":1", "PropertyNameInvalid"),
                Arguments.of("\"" + "n".repeat(256) + "\":1", "PropertyNameTooLong"),
                Arguments.of("\"A\":1,\"A\":2", "DuplicatePropertiesSpecified"),
                Arguments.of("\"A\":4294967296", "InvalidInput"),
                Arguments.of("\"A\":[]", "InvalidInput"),
                Arguments.of("\"A\":1e999", "InvalidInput"),
                Arguments.of("\"A@odata.type\":\"Edm.Double\",\"A\":\"-1e999\"", "InvalidInput"),
                Arguments.of("\"A@odata.type\":\"Edm.Double\",\"A\":\"1f\"", "InvalidInput"),
                Arguments.of("\"A@odata.type\":\"Edm.DateTime\",\"A\":\"1500-01-01T00:00:00Z\"", "OutOfRangeInput"));
    }

    static String members(int count, String value) {
        return IntStream.range(0, count)
                .mapToObj(i -> "\"P" + i + "\":" + value)
                .collect(Collectors.joining(","));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("badRows")
    void limitsOnRowsHold(String members, String code) throws Exception {
        HttpResponse<String> reply =
                send("POST", "People", "application/json", "{\"PartitionKey\":\"p\",\"RowKey\":\"r\"," + members + "}");
        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains("\"" + code + "\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "People()?$top=1001",
                "People()?NextPartitionKey=1!4!YQ--&NextRowKey=",
                "People()?NextPartitionKey=a",
                "People(PartitionKey='a%23',RowKey='')"
            })
    void badReadsAreRefused(String target) throws Exception {
        assertThat(get(target).statusCode()).isEqualTo(400);
    }

    @Test
    void selectGivesNullsAndNoKeys() throws Exception {
        assertThat(get("People(PartitionKey='a',RowKey='1')?$select=N,Z").body())
                .endsWith("\"N@odata.type\":\"Edm.Int64\",\"N\":\"1\",\"Z\":null}")
                .doesNotContain("RowKey");
    }

    @Test
    void limitsOnBatchesHold() throws Exception {
        assertThat(batch(List.of("p/1", "q/2")).body()).contains("CommandsInBatchActOnDifferentPartitions");
        assertThat(batch(List.of("p/1", "p/1")).body()).contains("InvalidDuplicateRow");
        assertThat(batch(IntStream.range(0, 101).mapToObj(i -> "p/" + i).toList())
                        .body())
                .contains("InvalidInput");
        assertThat(send("POST", "$batch", "multipart/mixed; boundary=b", "x".repeat(4 * 1024 * 1024 + 1))
                        .statusCode())
                .isEqualTo(413);
        assertThat(get("People()").body()).doesNotContain("\"p\"");
        assertThat(batch(List.of("p/1", "p/2")).body()).contains("201 Created");
    }

    @Test
    void eachPagingFaultShowsOnTheWire() throws Exception {
        server.faults(Faults.none().emptyPages(1));
        HttpResponse<String> empty = get("People()");
        assertThat(empty.body()).endsWith("[]}");
        assertThat(empty.headers().firstValue("x-ms-continuation-NextPartitionKey"))
                .contains("1!4!YQ--");

        server.faults(Faults.none().partitionBreaks(1).missingRowTokens(1));
        HttpResponse<String> broken = get("People()");
        assertThat(broken.headers().firstValue("x-ms-continuation-NextPartitionKey"))
                .contains("1!4!Yg--");
        assertThat(broken.headers().firstValue("x-ms-continuation-NextRowKey")).isEmpty();

        server.faults(Faults.none().unsorted());
        assertThat(get("People()?$top=1").body()).contains("\"PartitionKey\":\"b\"");
    }

    @Test
    void oneSeedGivesOneRunOfFaults() throws Exception {
        List<List<Integer>> runs = new ArrayList<>();
        for (long seed : new long[] {1, 1, 2}) {
            server.faults(Faults.seeded(seed).throttling(0.5));
            List<Integer> statuses = new ArrayList<>();
            for (int i = 0; i < 30; i++) statuses.add(get("People()").statusCode());
            runs.add(statuses);
        }
        assertThat(runs.get(0)).contains(200, 503).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2));
    }

    private HttpResponse<String> batch(List<String> keys) throws Exception {
        StringBuilder body = new StringBuilder("--b\r\nContent-Type: multipart/mixed; boundary=c\r\n\r\n");
        for (String key : keys) {
            body.append("--c\r\nContent-Type: application/http\r\n\r\nPOST " + server.endpoint()
                            + "/People HTTP/1.1\r\n")
                    .append("Content-Type: application/json\r\n\r\n{\"PartitionKey\":\""
                            + key.replace("/", "\",\"RowKey\":\"") + "\"}\r\n");
        }
        return send("POST", "$batch", "multipart/mixed; boundary=b", body + "--c--\r\n--b--\r\n");
    }

    private HttpResponse<String> get(String target) throws Exception {
        return send("GET", target, "application/json", "");
    }

    private HttpResponse<String> send(String method, String target, String type, String body) throws Exception {
        return new RawClient(server).send(method, "/" + target, body, "Content-Type", type);
    }
}
