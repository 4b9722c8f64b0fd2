package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Writes that would otherwise drop or change data without a word. */
@ExtendWith(EmbeddedTableExtension.class)
class NothingIsLostTest {
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void createTable(EmbeddedTableService server) {
        this.server = server;
        table = TableService.fromConnectionString(server.connectionString()).table("rows");
        table.create();
    }

    sealed interface Family {}

    @Kind("a")
    record First(@PartitionKey String p, @RowKey String r) implements Family {}

    @Kind("b")
    record Second(@PartitionKey String p, @RowKey String r) implements Family {}

    @Test
    void aFamilyLeavesOtherKindsAlone() {
        server.put("rows", "p", "foreign", Map.of("Kind", "invoice"));
        MappedTable<Family> family = MappedTable.of(table, Family.class);
        family.insert(new First("p", "r"));
        assertThatThrownBy(() -> family.deleteIfExists("p", "foreign")).isInstanceOf(EntityDataException.class);
        assertThatThrownBy(() -> family.upsertMerge(new Second("p", "r"))).hasMessageContaining("is a First");
        assertThat(table.query().map(row -> row.getString("Kind"))).containsExactly("invoice", "a");
    }

    record Note(
            @PartitionKey String p,
            @RowKey String r,
            @CopyKey("byOwner") String owner,
            String text,
            Long size,
            @ETag String etag) {
        Note {
            text = text == null ? "" : text;
        }
    }

    record Small(@PartitionKey String p, @RowKey String r, String owner) {}

    @Test
    void unselectedFieldsAndCopiesAreSafeFromWhatDoesNotKnowThem() {
        MappedTable<Note> notes = MappedTable.of(table, Note.class);
        notes.insert(new Note("p", "r", "o", "precious", 1L, null));
        assertThatThrownBy(() -> notes.upsert(notes.partition("p")
                        .by("byOwner")
                        .query()
                        .select("owner")
                        .first()
                        .orElseThrow()))
                .hasMessageContaining("select");
        assertThatThrownBy(
                        () -> notes.merge(notes.query().select("owner").first().orElseThrow()))
                .hasMessageContaining("text holds what the class fills in");
        notes.merge(notes.query().select("text").first().orElseThrow());
        MappedTable.of(table, Small.class).update("p", "r", old -> new Small("p", "r", "new"));
        assertThat(notes.partition("p")
                        .by("byOwner")
                        .fromCopies()
                        .with("new")
                        .query()
                        .map(Note::text))
                .containsExactly("precious");
    }

    @Test
    void anUpdateKeepsTheTypeOfWhatItDidNotChangeAndARetriedDeleteSucceeds() {
        server.put("rows", "p", "r", Map.of("Size", 5));
        MappedTable<Note> notes = MappedTable.of(table, Note.class);
        notes.update("p", "r", old -> new Note("p", "r", "o", "t", old.size(), null));
        assertThat(table.get("p", "r").orElseThrow().getInt("Size")).isEqualTo(5);
        server.faults(Faults.none().lostReplies(1).atMost(1));
        assertThat(notes.deleteIfExists("p", "r")).isTrue();
        assertThat(table.query()).isEmpty();
    }

    static class Address {
        public String city = "Oslo";
    }

    static class WithZip extends Address {
        public int zip;
    }

    interface Secretive {
        @Ignore
        String password();
    }

    record Holder(
            @PartitionKey String p,
            @RowKey ValuesTest.Colour r,
            @Flatten Address flat,
            @Json Address json,
            String password)
            implements Secretive {}

    @Test
    void subclassesAreRefusedAndInterfacesAreHeard() {
        MappedTable<Holder> holders = MappedTable.of(table, Holder.class);
        ValuesTest.Colour red = ValuesTest.Colour.RED;
        assertThatThrownBy(() -> holders.insert(new Holder("p", red, new WithZip(), null, null)))
                .hasMessageContaining("lose its own fields");
        assertThatThrownBy(() -> holders.insert(new Holder("p", red, null, new WithZip(), null)))
                .hasMessageContaining("lose its own fields");
        assertThat(holders.schema()
                        .toEntity(new Holder("p", red, null, null, "secret"))
                        .names())
                .isEmpty();
        assertThatThrownBy(() -> holders.partition("p").rowKeyFrom(red)).hasMessageContaining("keyed by name");
    }
}
