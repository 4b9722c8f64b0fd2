package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Azurite;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The report for a real account, tried where the answers are known. */
@ExtendWith(EmbeddedTableExtension.class)
class OpenQuestionsTest {
    static String report(String connectionString) {
        Table table = TableService.builder()
                .connectionString(connectionString)
                .retryPolicy(Fixtures.QUICK)
                .build()
                .table(Fixtures.uniqueName());
        table.create();
        String report = OpenQuestions.report(new OpenQuestions(table, 400).ask());
        table.delete();
        System.out.println(report);
        assertThat(report).hasLineCount(16).doesNotContain("Eby8", "127.0.0.1");
        return report;
    }

    @ParameterizedTest
    @CsvSource({"false,Int lt 5L no match", "true,Int lt 5L matches"})
    void itTellsTheTwoFilterRulesApart(boolean loose, String observed, EmbeddedTableService server) {
        server.faults(loose ? Faults.none().looseComparisons() : Faults.none());
        assertThat(report(server.connectionString()))
                .contains(observed, "by UTF-16 code unit", "1024 CJK stored", "31 KiB", "16 refused with 400")
                .doesNotContain("WRONG");
    }

    @Test
    void itSeesWhereAzuriteDiffers() {
        assertThat(report(Azurite.connectionString()))
                .contains("513 ASCII refused", "12 KiB", "100 matches")
                .doesNotContain("WRONG");
    }

    @Test
    void itSaysSoWhenTheClientIsWrong(EmbeddedTableService server) {
        server.faults(Faults.none().unsorted());
        Table table =
                TableService.fromConnectionString(server.connectionString()).table("unsorted");
        table.create();
        assertThat(OpenQuestions.report(List.of(new OpenQuestions(table, 0).keyOrder())))
                .contains("WRONG");
    }
}
