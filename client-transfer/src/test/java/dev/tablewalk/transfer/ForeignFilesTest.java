package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that other programs wrote are read as they were meant, or refused with the setting that tells. */
class ForeignFilesTest extends JobTest {
    static final byte[] HELLO = "Hello".getBytes(UTF_8);
    static final ReadOptions BINARY = ReadOptions.defaults().columnType("V", EdmType.BINARY);

    /** A file with these cells in a column V. */
    ImportJob column(String... cells) throws IOException {
        return importOf(
                "in.csv",
                IntStream.range(0, cells.length)
                        .mapToObj(i -> "p," + i + "," + cells[i] + "\n")
                        .collect(Collectors.joining("", "PartitionKey,RowKey,V\n", "")));
    }

    /** The same in JSON, with these members in each row. */
    static String objects(String format, String... values) {
        return IntStream.range(0, values.length)
                .mapToObj(i -> format.formatted(i, values[i]))
                .collect(Collectors.joining(",\n"));
    }

    List<Object> values(ImportJob job) {
        ImportJob.Result result = job.mode(ImportMode.UPSERT).run();
        assertThat(result.exampleReject()).isEmpty();
        return target.query().map(row -> row.find("V").orElse("absent")).stream()
                .toList();
    }

    static void assertRejects(ImportJob job, String... words) {
        ImportJob.Result result = job.run();
        assertThat(result.written()).isZero();
        assertThat(result.exampleReject().orElseThrow()).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x48656C6C6F", "\\x48656c6c6f", "SGVsbG8="})
    void bytesAreReadInEachDatabasesSpelling(String cell) throws IOException {
        assertThat(values(column(cell).readOptions(BINARY))).containsExactly(HELLO);
        assertThat(values(importOf("typed.csv", "PartitionKey,RowKey,V,V@type\np,0," + cell + ",Edm.Binary\n")))
                .containsExactly(HELLO);
        assertThat(values(importOf(
                                "in.jsonl",
                                objects(
                                        "{\"PartitionKey\":\"p\",\"RowKey\":\"%d\",\"V\":\"%s\"}",
                                        cell.replace("\\", "\\\\")))
                        .readOptions(BINARY)))
                .containsExactly(HELLO);
    }

    @Test
    void aColumnThatMayBeHexOrBase64IsRefusedBeforeAnyWrite() throws IOException {
        assertRefused(
                column("SGVsbG8=", "0x48656C6C6F").readOptions(BINARY),
                TransferReason.AMBIGUOUS_BINARY,
                "binaryFormat");
        assertRefused(column("48656C6C6F").readOptions(BINARY), TransferReason.AMBIGUOUS_BINARY, "48656C6C6F");
        assertThat(target.query()).isEmpty();
        assertThat(values(column("48656C6C6F").readOptions(BINARY.binaryFormat(ReadOptions.BinaryFormat.HEX))))
                .containsExactly(HELLO);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.jsonl"})
    void anExportOfValuesThatLookDamagedImportsEqual(String name) {
        source.insert(row(
                "6.38448E+17",
                "-1",
                "Z",
                Base64.getDecoder().decode("0x48656C6C6F"),
                "A",
                "System.Byte[]",
                "N",
                2,
                "Q",
                "'-1 is what we wrote'"));
        source.insert(row("p", "2", "N", 1.5, "Q", "=1+1"));
        ExportJob.of(source, folder.resolve(name)).run();
        ImportJob.of(folder.resolve(name), target)
                .rejects(folder.resolve("rejects.csv"))
                .run();
        assertThat(target.query()).containsExactlyElementsOf(source.query());
    }

    @Test
    void aKeyThatASpreadsheetRoundedIsRejected() throws IOException {
        String text = "PartitionKey,RowKey,Id\np,6.38448E+17,6.38448E+17\n";
        assertRejects(importOf("in.csv", text), "rounded by a spreadsheet");
        assertRejects(importOf("in.csv", text).template(RowTemplate.none().rowKey("{Id}")), "rounded by a spreadsheet");
        assertRejects(
                importOf("in.csv", "PartitionKey,RowKey,Timestamp\r\np,6.38448E+17,2024-02-29T13:05:00.1234567Z\r\n"),
                "rounded");
        assertThat(importOf("in.csv", text)
                        .readOptions(ReadOptions.defaults().columnType("RowKey", EdmType.STRING))
                        .run()
                        .written())
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"System.Byte[]", "System.Object[]", "System.Collections.Hashtable", "[object Object]"})
    void theNameOfATypeInPlaceOfAValueIsRejected(String cell) throws IOException {
        assertRejects(column(cell), "in place of the value");
        assertRejects(column(cell).readOptions(BINARY), "in place of the value");
        assertRejects(
                importOf("in.jsonl", objects("{\"PartitionKey\":\"p\",\"RowKey\":\"%d\",\"V\":\"%s\"}", cell)),
                "in place of the value");
        assertThat(values(column(cell).readOptions(ReadOptions.defaults().columnType("V", EdmType.STRING))))
                .containsExactly(cell);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PartitionKey,RowKey,V\np,0,%s",
                "PartitionKey,RowKey,V,V@type\np,0,%s,Edm.String",
                "PartitionKey,RowKey,Timestamp,V,V@type\np,0,2022-01-30T03:42:40.4276856Z,%s,String",
                "PartitionKey,RowKey,Timestamp,V,V@type,A,A@type\np,0,2017-03-10T02:00:54.978Z,%s,Edm.String,1,Edm.Int32",
                "PartitionKey,RowKey,Timestamp,A,V\np,0,2022-01-30T03:42:40.4276856Z,=unguarded,%s"
            })
    void anApostropheInAFileThatIsNoExportIsData(String layout) throws IOException {
        String text = layout.formatted("'-1 is what we wrote'");
        assertThat(values(importOf("in.csv", text))).containsExactly("'-1 is what we wrote'");
        assertThat(values(importOf("in.csv", text)
                        .readOptions(ReadOptions.defaults().guardedCells(true))))
                .containsExactly("-1 is what we wrote'");
    }

    ImportJob azureCli(String... values) throws IOException {
        return importOf(
                "az.json",
                "{\n\"items\": [" + objects("{\"PartitionKey\": \"p\", \"RowKey\": \"%d\", \"V\": %s}", values)
                        + "], \"nextMarker\": {}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SGVsbG8=", "AQID", "3q2+7w==", "SGVsbG8h"})
    void theAzureClisBytesAreRefusedUntilTheyGetAType(String base64) throws IOException {
        assertRefused(azureCli('"' + base64 + '"'), TransferReason.AMBIGUOUS_TYPE, "columnType");
        assertThat(values(azureCli('"' + base64 + '"').readOptions(BINARY)))
                .containsExactly(Base64.getDecoder().decode(base64));
    }

    @Test
    void theAzureClisWordsAndNumbersStayWhatTheyAre() throws IOException {
        assertThat(values(azureCli("\"Emma\"", "\"open\"", "\"SKU12345\"", "\"NYSE\"")))
                .containsExactly("Emma", "open", "SKU12345", "NYSE");
        assertThat(values(azureCli("NaN", "-Infinity", "2", "1.5")))
                .containsExactly(Double.NaN, Double.NEGATIVE_INFINITY, 2, 1.5);
    }

    @Test
    void aColumnOfJavaScriptsNumbersGetsOneType() throws IOException {
        String row = "{\"partitionKey\":\"p\",\"rowKey\":\"%d\",\"V\":%s}";
        assertThat(values(importOf("js.json", "[" + objects(row, "2", "1.5") + "]")))
                .containsExactly(2.0, 1.5);
        assertThat(values(importOf("js.jsonl", objects(row, "2", "5000000000"))))
                .containsExactly(2L, 5_000_000_000L);
        assertThat(values(importOf(
                        "service.jsonl",
                        objects(
                                "{\"odata.etag\":\"x\",\"PartitionKey\":\"p\",\"RowKey\":\"%d\",\"V\":%s}",
                                "2", "1.5"))))
                .containsExactly(2, 1.5);
    }

    @Test
    void powerShellsListOfBytesIsBinaryAndAnyOtherListNamesTheSetting() throws IOException {
        String row = "{\"PartitionKey\":\"p\",\"RowKey\":\"%d\",\"V\":%s";
        String bytes = "[72,101,108,108,111]";
        assertRejects(importOf("in.json", objects(row + "}", bytes)), "columnType");
        assertThat(values(importOf("in.json", objects(row + "}", bytes)).readOptions(BINARY)))
                .containsExactly(HELLO);
        assertThat(values(importOf(
                        "ps.json",
                        objects(row + ",\"TableTimestamp\":\"x\"}", bytes, "{\"value\":" + bytes + ",\"Count\":5}"))))
                .containsExactly(HELLO, HELLO);
    }

    @Test
    void postgresBooleansAreInferred() throws IOException {
        ReadOptions inferring = ReadOptions.defaults().inferTypes(true);
        assertThat(values(column("t", "f").readOptions(inferring))).containsExactly(true, false);
        assertThat(values(column("m", "f").readOptions(inferring))).containsExactly("m", "f");
    }

    @Test
    void quotesWithBackslashesNameTheSettingThatReadsThem() throws IOException {
        ImportJob job = column("\"say \\\"hi\\\", \\\\ then\"");
        assertRefused(job, TransferReason.BACKSLASH_ESCAPES, "backslashEscapes");
        assertThat(values(job.readOptions(ReadOptions.defaults().backslashEscapes(true))))
                .containsExactly("say \"hi\", \\ then");
        assertThat(values(column("\"C:\\temp\\\""))).containsExactly("C:\\temp\\");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "in.csv|V;W\\na;1\\nb;2|002|003",
                "in.jsonl|{\"V\":\"a\"}\\n\\n{\"V\":\"b\"}|001|003",
                "in.json|[{\"V\":\"a\"},{\"V\":\"b\"}]|001|002",
                "in.csv|V,line\\na,7\\nb,9|007|009"
            })
    void theLineCanBeAKey(String name, String text, String first, String second) throws IOException {
        assertThat(values(importOf(name, text.replace("\\n", "\n"))
                        .template(RowTemplate.none().partitionKey("all").rowKey("{line:pad3}"))))
                .containsExactly("a", "b");
        assertThat(target.query().map(Entity::rowKey)).containsExactly(first, second);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "in.csv|id,Pass word,V\\n7,System.Byte[],a",
                "in.jsonl|{\"id\":\"7\",\"Pass word\":{\"x\":[{}]},\"V\":\"a\"}"
            })
    void columnsCanBeLeftOut(String name, String text) throws IOException {
        ImportJob job = importOf(name, text.replace("\\n", "\n"))
                .template(RowTemplate.none().partitionKey("all").rowKey("{id}"));
        assertRefused(job.ignore(List.of("Pass word", "Pasword")), TransferReason.BAD_FILE, "Pasword");
        job.ignore(List.of("id", "Pass word")).run();
        assertThat(target.query()).containsExactly(row("all", "7", "V", "a"));
    }

    @Test
    void shortRowsAndNamelessColumnsNameTheirSettings() throws IOException {
        ImportJob cut = importOf("in.csv", "PartitionKey,RowKey,V,W\np,0,a\n");
        assertRejects(cut, "shortRows");
        ImportJob indexed = importOf("pandas.csv", ",PartitionKey,RowKey,V\n0,p,0,b\n");
        assertRejects(indexed, "ignore");
        assertThat(values(cut.readOptions(ReadOptions.defaults().shortRows(true))))
                .containsExactly("a");
        assertThat(values(indexed.ignore(List.of("")))).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "in.json|{\"Products\": [%s]}",
                "in.json|{\"count\":2,\"tags\":[],\"Products\":[%s],\"ok\":true}",
                "in.txt|[%s]",
                "in.txt|%s"
            })
    void rowsAreFoundWithinAnObjectAndInATextFile(String name, String around) throws IOException {
        String rows = objects("{\"PartitionKey\":\"p\",\"RowKey\":\"%d\",\"V\":%s}", "1", "2");
        assertThat(values(importOf(name, around.formatted(rows)))).containsExactly(1, 2);
    }

    @Test
    void whatCannotBeToldFromTheFileIsRefused() throws IOException {
        String row = "{\"PartitionKey\":\"p\",\"RowKey\":\"r\"}";
        assertRefused(
                importOf("in.json", "{\"A\":[" + row + "],\"B\":[" + row + "]}"),
                TransferReason.BAD_FILE,
                "several lists");
        assertRefused(importOf("in.csv", row), TransferReason.UNKNOWN_FORMAT, "format");
        assertRejects(
                importOf("in.json", "{\"Items\":[" + row + "],\"PartitionKey\":\"q\",\"RowKey\":\"s\"}"), "a list");
    }
}
