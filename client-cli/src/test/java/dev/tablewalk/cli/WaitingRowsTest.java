package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitingRowsTest {
    final CsvLayout layout = new CsvLayout(
            CommandContract.ROWS.stream()
                    .flatMap(row -> row.names().stream())
                    .sorted()
                    .toList(),
            false);

    @Test
    void giveTheLinesThatTheRowsWouldHaveGiven(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("rows"));
        for (Entity row : CommandContract.ROWS) {
            Files.write(file, WaitingRows.encode(row, false), StandardOpenOption.APPEND);
        }
        try (WaitingRows in = new WaitingRows(file, layout.columns())) {
            for (Entity row : CommandContract.ROWS) {
                assertThat(new String(in.nextLine(), UTF_8)).isEqualTo(layout.line(row) + "\n");
            }
            assertThat(in.nextLine()).isNull();
        }
    }

    @Test
    void aRowCutAnywhereIsRefused(@TempDir Path folder) throws IOException {
        byte[] row = WaitingRows.encode(CommandContract.ROWS.get(2), false);
        for (int length = 1; length < row.length; length++) {
            Path file = Files.write(folder.resolve("rows"), Arrays.copyOf(row, length));
            try (WaitingRows in = new WaitingRows(file, layout.columns())) {
                assertThatThrownBy(in::nextLine).hasMessageContaining("rows is damaged");
            }
        }
    }
}
