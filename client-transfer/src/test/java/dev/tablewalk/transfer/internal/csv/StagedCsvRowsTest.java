package dev.tablewalk.transfer.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.SampleRows;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StagedCsvRowsTest {
    final CsvLayout layout = new CsvLayout(
            SampleRows.ROWS.stream()
                    .flatMap(row -> row.names().stream())
                    .sorted()
                    .toList(),
            CsvStyle.DEFAULT);

    @Test
    void giveTheLinesThatTheRowsWouldHaveGiven() throws IOException {
        ByteArrayOutputStream staged = new ByteArrayOutputStream();
        for (Entity row : SampleRows.ROWS) staged.write(StagedCsvRows.encode(row, CsvStyle.DEFAULT));
        StagedCsvRows in = read(staged.toByteArray());
        for (Entity row : SampleRows.ROWS) {
            assertThat(new String(in.nextLine(), UTF_8)).isEqualTo(layout.line(row) + "\n");
        }
        assertThat(in.nextLine()).isNull();
    }

    @Test
    void aRowCutAnywhereIsRefused() {
        byte[] row = StagedCsvRows.encode(SampleRows.ROWS.get(2), CsvStyle.DEFAULT);
        for (int length = 1; length < row.length; length++) {
            assertThatThrownBy(read(Arrays.copyOf(row, length))::nextLine).hasMessageContaining("rows is damaged");
        }
    }

    StagedCsvRows read(byte[] bytes) {
        return new StagedCsvRows(new ByteArrayInputStream(bytes), "rows", layout);
    }
}
