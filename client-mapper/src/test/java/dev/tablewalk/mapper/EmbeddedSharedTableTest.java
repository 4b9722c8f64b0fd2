package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EmbeddedSharedTableTest extends SharedTableContract {
    @AutoClose
    final EmbeddedTableService server = EmbeddedTableService.start();

    @Stamped
    record Note(
            @PartitionKey String id,
            @Large String text,
            @ETag String etag) {}

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @Test
    void aLargeValueMayFillItsRow() {
        mapped(Note.class).insert(new Note("n", "x".repeat(1_040_000), null));
        assertThat(mapped(Note.class).get("n").orElseThrow().text()).hasSize(1_040_000);
    }

    @Test
    void aWriteThatIsSafeToRepeatSurvivesALostReply() {
        MappedTable<Member> members = mapped(Member.class);
        MappedTable<Person> people = mapped(Person.class);
        for (Runnable write : List.<Runnable>of(
                () -> members.upsert(new Member("m", "a", 1)),
                () -> members.upsert(new Member("m", "b", 2)),
                () -> people.upsert(new Person("c", "p", 1, null, null, null)),
                () -> people.upsert(new Person("c", "p", 2, null, null, null)),
                () -> people.patch("c", "p").remove(NICK).set(AGE, 3).run())) {
            server.faults(Faults.none().lostReplies(1).atMost(1));
            write.run();
        }
        assertThat(rowKeys()).containsExactly("m", "p", "~copy!byMail!b!m");
        assertThat(stored("c", "p")).isEqualTo(Map.of("Age", 3));
    }

    @Test
    void aBulkWriterAndADeleteWaitOutFaultsAndLeaveNoCopyBehind() {
        MappedTable<Member> members = mapped(Member.class);
        server.faults(Faults.seeded(1).throttling(0.05).lostReplies(0.2).awkwardPaging());
        try (MappedBulkWriter<Member> out = members.bulkWriter()) {
            for (int i = 0; i < 400; i++) {
                out.upsert(new Member("c" + i % 4, "m" + i % 300, "mail" + i, i, Instant.EPOCH));
            }
        }
        assertThat(rowKeys()).hasSize(600);
        members.deleteAll(members.query().where(Field.of(Member::age).lt(350)).scan());
        assertThat(rowKeys()).hasSize(100);
    }

    @Test
    void aBulkWriterWhoseTableIsMissingReportsEveryWriteAndTakesNoMore() {
        table.delete();
        MappedBulkWriter<Guest> out = mapped(Guest.class).bulkWriter();
        for (int i = 0; i < 50; i++) out.insert(new Guest("c" + i, "g"));
        assertThat(catchThrowableOfType(BulkWriteException.class, out::flush).failures())
                .hasSize(50);
        assertThatThrownBy(() -> out.insert(new Guest("c", "g"))).isInstanceOf(BulkWriteException.class);
    }

    @Test
    void largeValuesAndStampsOfEarlierReleasesAreUnderstood() throws Exception {
        MappedTable<Note> notes = mapped(Note.class);
        String text = "営😀".repeat(9_143);
        Golden.Writer rows = path -> {
            notes.insert(new Note("n", "short", null));
            notes.update("n", old -> new Note("n", text, null));
            Files.write(path, table.query().map(EntityJson::write));
        };
        for (Path file : Golden.all("large-stamped-rows.jsonl", rows)) {
            Entity golden = EntityJson.read(Files.readString(file).strip());
            table.upsert(golden);
            assertThat(notes.update("n", old -> old).text()).isEqualTo(text);
            assertThat((String) stored("n", "").get("TablewalkStamps"))
                    .endsWith(" " + golden.getString("TablewalkStamps"))
                    .matches("([\\w-]{12}\\.[\\w-]{8} ){2}[\\w-]{12}\\.-");
            // That text fits one property, where older versions of the class can read it.
            assertThat(stored("n", "")).containsEntry("Text", text).doesNotContainKey("Text_0");
        }
        // Release 1.1.0 cut even that text into pieces. A longer one is still cut in the same way.
        Path first = Golden.all("large-stamped-rows.jsonl", rows).get(0);
        assertThat(notes.schema().toEntity(new Note("n", text + text, null)).getBytes("Text_0"))
                .isEqualTo(EntityJson.read(Files.readString(first).strip()).getBytes("Text_0"));
    }
}
