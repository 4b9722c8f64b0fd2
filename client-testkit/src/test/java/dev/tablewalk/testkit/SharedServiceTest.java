package dev.tablewalk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.net.URLEncoder;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One service for a class, as a user's tests would have it. */
class SharedServiceTest {
    // snippet: shared
    @RegisterExtension
    static final EmbeddedTableExtension TABLES = EmbeddedTableExtension.shared();
    // end

    static RawClient client;

    @BeforeAll
    static void createTable(EmbeddedTableService server) throws Exception {
        client = new RawClient(server);
        client.send("POST", "/Tables", "{\"TableName\":\"Orders\"}");
    }

    @RepeatedTest(2)
    void eachTestFindsTheTablesWithoutRowsFaultsOrRequests(EmbeddedTableService server) throws Exception {
        assertThat(server).isSameAs(client.server());
        assertThat(server.requests()).isEmpty();
        assertThat(client.send("GET", "/Orders()", "").body()).endsWith("[]}");
        server.put("Orders", "p", "r", Map.of());
        server.faults(Faults.none().throttling(1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "N eq 1|true|30",
                "PartitionKey eq 'p1' and N eq 1|false|10",
                "PartitionKey eq ''|false|0",
                "PartitionKey ge 'p1' and PartitionKey lt 'p3'|false|20",
                "PartitionKey gt 'p1'|true|10",
                "PartitionKey lt 'p1'|true|10",
                "PartitionKey eq 'p1' or PartitionKey eq 'p2'|true|30"
            })
    void theRecordShowsATableScan(String filter, boolean scans, int examined, EmbeddedTableService server)
            throws Exception {
        for (int i = 0; i < 30; i++) server.put("Orders", "p" + i % 3, "r" + i, Map.of("N", i));
        client.send("GET", "/Orders()?$filter=" + URLEncoder.encode(filter, UTF_8), "");
        assertThat(server.requests())
                .extracting(
                        RecordedRequest::table,
                        RecordedRequest::filter,
                        RecordedRequest::isTableScan,
                        RecordedRequest::rowsExamined)
                .containsExactly(tuple("Orders", filter, scans, examined));
    }
}
