package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Project;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class ExamplesTest {
    @Test
    void ordersAreSharedWithDotNet() throws Exception {
        assertThat(Jvm.run(Jvm.command(List.of(), Orders.class)).out()).contains("1 paid, 1 found, 1 deleted");
    }

    Table table;

    @BeforeEach
    void createTable(EmbeddedTableService server) {
        table = Basics.connect(server.connectionString()).table("example");
        table.create();
    }

    @Test
    void theProgramsPrintTheirAnswers() throws Exception {
        assertThat(Jvm.run(Jvm.command(List.of(), Basics.class)).out()).contains("まくの秘密, 213", "Emma, 474");
        assertThat(Jvm.run(Jvm.command(List.of(), IisLogs.class)).out()).contains("Loaded 26 hits", "14:00: 15 hits");
    }

    @Test
    void theGuideShowsTheRealPlans() throws IOException {
        String guide = Files.readString(Project.root().resolve("docs/keys.md"));
        KeyDesigns.questions(table, Instant.EPOCH, Instant.EPOCH.plus(40, ChronoUnit.DAYS))
                .forEach((question, query) ->
                        assertThat(guide).contains("| " + question + " | `" + query.plan() + "` |"));
    }

    @Test
    void hashedWritesAreReadBackNewestFirst() {
        for (int i = 0; i < 80; i++) KeyDesigns.append(table, Instant.ofEpochSecond(i), new UUID(0, i));
        assertThat(KeyDesigns.newest(table)
                        .map(row ->
                                KeyDesigns.ROW_KEY.decode(row.rowKey()).first().getEpochSecond()))
                .containsExactlyElementsOf(
                        LongStream.range(0, 50).mapToObj(i -> 79 - i).toList());
    }

    @Test
    void aSchemaInCodeMaps() {
        MappedTable<SchemaInCode.Price> prices = MappedTable.of(table, SchemaInCode.schema());
        prices.insert(new SchemaInCode.Price("a/b", 1, new BigDecimal("1.50")));
        table.insert(Entity.builder("a.2Fb", "000000002").build());
        assertThat(prices.partition("a/b").query().map(SchemaInCode.Price::amount))
                .containsExactly(new BigDecimal("1.50"), BigDecimal.ZERO);
    }
}
