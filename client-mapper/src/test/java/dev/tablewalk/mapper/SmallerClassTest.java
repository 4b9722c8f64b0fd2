package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Query;
import dev.tablewalk.RowMapper;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SmallerClassTest extends MappedFixture {
    record Address(String city, String street) {}

    record Ticket(
            @PartitionKey String project,
            @RowKey(width = 4) int number,
            @Property("Subject") String title,
            @CopyKey("byOwner") String owner,
            @Default("3") int votes,
            @Flatten Address site,
            @Large String body,
            @ETag String etag) {}

    record Summary(int number, String title, long votes) {}

    record Located(
            @PartitionKey String p,
            @RowKey(width = 4) int n,
            Town site,
            @Property("Foreign") Boolean flag,
            @ETag String version) {}

    record Town(String city) {}

    record Mistyped(String titel, String number) {}

    sealed interface Pet {}

    @Kind(value = "cat", unmarked = Kind.Unmarked.OWN)
    record Cat(@PartitionKey String p, @RowKey String id, String name, Integer lives) implements Pet {}

    @Kind("dog")
    record Dog(@PartitionKey String p, @RowKey String id, String name) implements Pet {}

    @Kind(value = "dog", unmarked = Kind.Unmarked.FOREIGN)
    record OnlyDog(@PartitionKey String p, @RowKey String id, String name) {}

    record Named(String name, Integer lives) {}

    MappedTable<Ticket> tickets;

    void seed() {
        tickets = mapped(Ticket.class);
        tickets.insert(new Ticket("p", 1, "Slow", "ann", 0, new Address("Oslo", "Gate"), "x".repeat(200_000), null));
        table.update(
                "p",
                "0001",
                row -> row.toBuilder().remove("Votes").set("Foreign", true).build());
    }

    @Test
    void itIsReadAsTheMappedClassSaysAndOnlyItsColumnsAreFetched() {
        seed();
        Set<String> fetched = new HashSet<>();
        RowMapper<Entity> spy = row -> {
            fetched.addAll(row.names());
            return row;
        };
        for (Query<Ticket> query : List.of(
                tickets.query(),
                tickets.partition("p").by("byOwner").with("ann").query())) {
            Query<Summary> summaries =
                    query.as(Summary.class).where(Field.of(Ticket::owner).eq("ann"));
            assertThat(summaries).containsExactly(new Summary(1, "Slow", 3));
            assertThat(summaries.count()).isOne();
            assertThat(summaries.as(spy)).hasSize(1);
        }
        assertThat(fetched).containsExactly("Subject");
    }

    @Test
    void anEarlierTestStillSeesWholeObjects() {
        seed();
        assertThat(tickets.query().filter(ticket -> ticket.body().length() > 5).as(Summary.class))
                .hasSize(1);
    }

    @Test
    void itCannotEraseWhatItDidNotRead() {
        seed();
        Located read = tickets.query().as(Located.class).first().orElseThrow();
        assertThat(List.of(read.p(), read.n(), read.site(), read.flag()))
                .containsExactly("p", 1, new Town("Oslo"), true);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> mapped(Whole.class).overwrite(new Whole("p", 1, read.version())));
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        tickets.upsert(tickets.query().as(Ticket.class).first().orElseThrow()));
    }

    record Whole(
            @PartitionKey String p,
            @RowKey(width = 4) int n,
            @ETag String version) {}

    @Test
    void mistakesAreNamed() {
        seed();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> tickets.query().as(Mistyped.class))
                .withMessageContainingAll("Mistyped.titel: Ticket has no such field", "Mistyped.number: it is a key");
        assertThatThrownBy(() -> table.query().as(Summary.class)).hasMessageContaining("MappedTable.of");
        assertThatThrownBy(() -> tickets.query().as(Summary.class).select("title"))
                .hasMessageContaining("takes no select");
    }

    @Test
    void aKindCanTakeOrDisownTheUnmarkedRows() {
        server.put("items", "p", "1", Map.of("Name", "Tom", "Lives", 9));
        MappedTable<Pet> pets = mapped(Pet.class);
        pets.insert(new Dog("p", "2", "Rex"));

        assertThat(pets.query().as(Named.class)).containsExactly(new Named("Tom", 9), new Named("Rex", null));
        assertThat(pets.query().where(Filter.eq("lives", 9))).hasSize(1);
        assertThat(pets.query().where(Filter.eq("Kind", "cat"))).containsExactly(new Cat("p", "1", "Tom", 9));
        assertThat(mapped(Cat.class).query().count()).isOne();
        assertThat(mapped(OnlyDog.class).query().count()).isOne();

        assertThat(pets.updateAll(pets.query().scan(), pet -> pet).changed()).isOne();
        assertThat(mapped(Dog.class).query()).containsExactly(new Dog("p", "2", "Rex"));
    }
}
