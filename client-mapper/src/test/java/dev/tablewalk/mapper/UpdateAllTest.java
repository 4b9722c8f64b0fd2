package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class UpdateAllTest {
    @Stamped
    record Member(
            @PartitionKey String club,
            @RowKey String id,
            @CopyKey("byMail") String mail,
            long visits) {}

    EmbeddedTableService server;
    Table table;
    MappedTable<Member> members;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        table = TableService.fromConnectionString(server.connectionString()).table("members");
        table.create();
        members = MappedTable.of(table, Member.class);
        try (MappedBulkWriter<Member> out = members.bulkWriter()) {
            for (int i = 0; i < 300; i++) out.insert(new Member("c" + i % 3, "m" + i, "OLD" + i, 0));
        }
    }

    @Test
    void copiesStayInStepBesideAWriterAndLostReplies() {
        server.faults(Faults.seeded(2).lostReplies(0.2).awkwardPaging());
        Set<String> visited = new HashSet<>();

        UpdateResult result = members.updateAll(members.query().scan(), member -> {
            if (member.id().endsWith("00") && visited.add(member.id())) {
                members.update(
                        member.club(),
                        member.id(),
                        old -> new Member(old.club(), old.id(), old.mail(), old.visits() + 10));
            }
            return new Member(member.club(), member.id(), member.mail().toLowerCase(Locale.ROOT), member.visits() + 1);
        });

        assertThat(result.changed()).isEqualTo(300);
        assertThat(members.query())
                .allSatisfy(member -> assertThat(member.visits()).isEqualTo(visited.contains(member.id()) ? 11 : 1));
        assertThat(table.query().map(Entity::rowKey)).hasSize(600).noneMatch(key -> key.contains("OLD"));
    }

    @Test
    void anObjectThatStaysTheSameCostsNoWriteAndKeepsItsStoredTypes() {
        table.upsertMerge(
                Entity.builder("c0", "m0").set("Visits", 5).set("Foreign", true).build());
        long before = server.requestCount();

        assertThat(members.updateAll(members.query().scan(), member -> member).unchanged())
                .isEqualTo(300);
        assertThat(server.requestCount() - before).isOne();

        members.updateAll(
                members.query().scan(), member -> new Member(member.club(), member.id(), null, member.visits()));
        assertThat(table.get("c0", "m0").orElseThrow().properties())
                .containsEntry("Visits", 5)
                .containsEntry("Foreign", true);
        assertThat(table.query().count()).isEqualTo(300);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aDeleteWithCopiesCountsItsRowsWhenRepliesAreLost(int lost) {
        table.deleteIfExists("c0", "~copy!byMail!OLD0!m0");
        server.faults(Faults.none().lostReplies(1).atMost(lost));

        assertThat(members.deleteAll(members.query().scan())).isEqualTo(300);
        assertThat(table.query()).isEmpty();
    }
}
