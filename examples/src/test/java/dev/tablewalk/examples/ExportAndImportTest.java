package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.TableService;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
class ExportAndImportTest {
    @Test
    void theRestoredTableEqualsTheOriginal(EmbeddedTableService server, @TempDir Path folder) {
        server.put("books", "fiction", "1", Map.of("Pages", 300L));
        TableService service = TableService.fromConnectionString(server.connectionString());
        assertThat(ExportAndImport.roundTrip(service.table("books"), service.table("restored"), folder))
                .isTrue();
        assertThat(service.table("restored").get("fiction", "1").orElseThrow().find("Pages"))
                .contains(300L);
    }
}
