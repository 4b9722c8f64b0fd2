package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.EdmType;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What other tools save from a table. The samples are written from each tool's documented shapes. */
class OtherToolsFilesTest extends JobTest {
    static final String ETAG = "\"W/\\\"datetime'2024-02-29T13%3A05%3A00.1Z'\\\"\"";

    static Stream<String> files() {
        return Stream.of(
                // The Azure CLI
                """
            {
              "items": [
                {"PartitionKey": "p", "RowKey": "r", "Big": {"edm_type": "Edm.Int64", "value": 7}, "N": 1, "Timestamp": "2024-02-29T13:05:00.1+00:00", "etag": ETAG}
              ],
              "nextMarker": {}
            }""",
                // JavaScript
                """
            [{"etag":ETAG,"partitionKey":"p","rowKey":"r","timestamp":"2024-02-29T13:05:00.1Z","Big":{"value":"7","type":"Int64"},"N":{"value":"1","type":"Int32"}}]""",
                // The older Node SDK
                """
            {"entries":[{"PartitionKey":{"$":"Edm.String","_":"p"},"RowKey":{"$":"Edm.String","_":"r"},"Big":{"$":"Edm.Int64","_":"7"},"N":{"_":1},".metadata":{"etag":ETAG}}],"continuationToken":null}""",
                // Python
                """
            {"PartitionKey": "p", "RowKey": "r", "Big": [7, "Edm.Int64"], "N": 1}""",
                // .NET's DynamicTableEntity
                """
            [{"Properties":{"Big":{"PropertyAsObject":7,"PropertyType":7,"Int64Value":7},"N":{"PropertyAsObject":1,"PropertyType":6}},"PartitionKey":"p","RowKey":"r","Timestamp":"2024-02-29T13:05:00+00:00","ETag":ETAG}]""",
                // PowerShell's AzTable
                """
            [
                {"Big":  {"value": 7, "type": "Int64"}, "N":  1, "PartitionKey":  "p", "RowKey":  "r", "TableTimestamp":  "\\/Date(1709211900000)\\/", "Etag":  ETAG}
            ]""",
                // The service
                """
            {"odata.metadata":"m","value":[{"odata.etag":ETAG,"PartitionKey":"p","RowKey":"r","Timestamp":"2024-02-29T13:05:00.1Z","Big@odata.type":"Edm.Int64","Big":"7","N":1}]}""");
    }

    @ParameterizedTest
    @MethodSource("files")
    void rowsKeepTheirTypesAndLoseTheToolsBookkeeping(String text) throws IOException {
        assertThat(importOf("in.json", text.replace("ETAG", ETAG)).run().exampleReject())
                .isEmpty();
        assertThat(target.query()).containsExactly(row("p", "r", "Big", 7L, "N", 1));
    }

    @Test
    void powerShellsCsvLosesItsTypeLineAndItsColumns() throws IOException {
        importOf(
                        "in.csv",
                        "#TYPE System.Management.Automation.PSCustomObject\r\n\"N\",\"PartitionKey\",\"RowKey\",\"TableTimestamp\",\"Etag\"\r\n"
                                + "\"1\",\"p\",\"r\",\"2/29/2024 1:05:00 PM +00:00\",\"W/\"\"datetime'2024'\"\"\"\r\n")
                .run();
        assertThat(target.query()).containsExactly(row("p", "r", "N", "1"));
        assertThat(notices.get(TransferReason.BOOKKEEPING_IGNORED)).contains("TableTimestamp", "Etag");
    }

    @Test
    void aColumnThatMightBeEitherIsReported() throws IOException {
        importOf(
                        "in.jsonl",
                        "{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"etag\":\"0x8D\",\"At\":\"2024-02-29T13:05:00Z\"}")
                .run();
        assertThat(target.query()).containsExactly(row("p", "r", "etag", "0x8D", "At", "2024-02-29T13:05:00Z"));
        assertThat(notices).containsOnlyKeys(TransferReason.BOOKKEEPING_KEPT, TransferReason.TYPE_NOT_NAMED);
    }

    @Test
    void onePageOfAListingSaysSo() throws IOException {
        importOf(
                        "in.json",
                        "{\"items\":[{\"PartitionKey\":\"p\",\"RowKey\":\"r\"}],\"nextMarker\":{\"nextpartitionkey\":\"x\"}}")
                .run();
        assertThat(notices).containsOnlyKeys(TransferReason.FIRST_PAGE_ONLY);
    }

    @Test
    void aGivenTypeAppliesToJson() throws IOException {
        importOf("in.jsonl", "{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"N\":5,\"At\":\"2024-02-29T13:05:00Z\"}")
                .readOptions(
                        ReadOptions.defaults().columnType("N", EdmType.INT64).columnType("At", EdmType.DATE_TIME))
                .run();
        assertThat(target.query()).containsExactly(row("p", "r", "N", 5L, "At", Instant.parse("2024-02-29T13:05:00Z")));
    }

    @Test
    void anAbsurdlyWideFileIsRefused() throws IOException {
        assertRefused(
                importOf(
                        "in.csv",
                        "PartitionKey,RowKey"
                                + IntStream.range(0, 100_000)
                                        .mapToObj(i -> ",c" + i)
                                        .collect(Collectors.joining()) + "\n"),
                TransferReason.BAD_FILE,
                "line 1",
                "cells");
        assertRefused(
                importOf("in.csv", "PartitionKey,RowKey\n" + ",".repeat(3_900_000) + "\n"),
                TransferReason.BAD_FILE,
                "line 2");
    }
}
