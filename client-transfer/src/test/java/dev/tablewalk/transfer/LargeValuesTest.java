package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Project;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pieces of a mapper's large value are ordinary properties, so every job keeps them whole. */
class LargeValuesTest extends JobTest {
    @ParameterizedTest
    @ValueSource(strings = {"rows.jsonl", "rows.csv"})
    void theyComeBackFromAFile(String fileName) throws IOException {
        ImportJob.of(Project.root().resolve("golden/1.1.0/large-stamped-rows.jsonl"), source)
                .run();
        assertThat(source.query()).anyMatch(row -> row.names().stream().anyMatch(name -> name.endsWith("_0")));
        Entity.Builder nearlyFull = Entity.builder("largest", "r").set("Text", 15 * 64_000);
        for (int i = 0; i < 15; i++) {
            nearlyFull.set("Text_" + i, ("" + i % 10).repeat(64_000).getBytes(UTF_8));
        }
        source.insert(nearlyFull.build());

        ExportJob.of(source, folder.resolve(fileName)).run();
        ImportJob.of(folder.resolve(fileName), target).run();
        assertThat(target.query()).containsExactlyElementsOf(source.query());
    }
}
