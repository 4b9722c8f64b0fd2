package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON that is not one row on each line. In the layouts, A, B and C stand for good rows. */
class JsonFilesTest {
    @TempDir
    Path folder;

    ImportJob.Result check(String layout) throws IOException {
        String text = Pattern.compile("[ABC]")
                .matcher(layout.replace('\'', '"'))
                .replaceAll("{\n\"PartitionKey\":\"p\",\"RowKey\":\"$0\",\"S\":\"}, {\\\\\"x\\\\\"}]\"}");
        return ImportJob.dryRun(Files.writeString(folder.resolve("in.json"), text))
                .rejects(folder.resolve("rejects.csv"))
                .run();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[A,B,C]",
                "[A,B,C,]",
                "[A B,,C]",
                "A\nB\nC",
                "A,\nB,\nC,\n",
                "[A][B]\n[C][]",
                "\ufeff [A,\r\nB,\r\nC]\r\n"
            })
    void separatorsAreForgiven(String layout) throws IOException {
        assertThat(check(layout))
                .extracting(ImportJob.Result::written, ImportJob.Result::rejected)
                .containsExactly(3L, 0L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'x':}",
                "{'x':1,}",
                "{'x':1 'y':2}",
                "{x:1}",
                "{'x':True}",
                "{'x':{'y':[{},{}]}}",
                "{'x':'a\nb'}",
                "{'x':01,'y':{'z':1}}",
                "{}",
                "{'x':oops,'y':[{'a':1},{'PartitionKey':'ghost','RowKey':'g'},{}]}",
                "{'x':'d:\\dir {1}, {2}'}"
            })
    void oneBadObjectSpoilsNoOther(String bad) throws IOException {
        ImportJob.Result result = check("[A,\n" + bad + ",\nB,C," + bad + "]");
        assertThat(result)
                .extracting(ImportJob.Result::written, ImportJob.Result::rejected)
                .containsExactly(3L, 2L);
        assertThat(result.exampleReject().orElseThrow()).startsWith("line 3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[A,B|line 3: the array is not closed",
                "[A,{'x':1|line 2: the object is not closed",
                "[A,{'x':1,B]|line 2: the object is not closed",
                "[A,5]|line 2: expected an object"
            })
    void aBrokenFileNamesItsLine(String layout, String message) {
        assertThatThrownBy(() -> check(layout))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anEndlessObjectIsRefused() {
        assertThatThrownBy(() -> check("[{'x':'" + "y".repeat(5_000_000) + "'}]"))
                .hasMessageContaining("line 1: the row is over");
    }
}
