package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.examples.TicketService.Ticket;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

// snippet: testkit
@ExtendWith(EmbeddedTableExtension.class)
class TicketServiceTest {
    TicketService service;

    @BeforeEach
    void openTickets(EmbeddedTableService server) {
        Table table =
                TableService.fromConnectionString(server.connectionString()).table("tickets");
        table.create();
        server.faults(Faults.seeded(1).awkwardPaging());
        service = new TicketService(table);
        for (int number = 1; number <= 30; number++) service.open("web", number, "Ticket " + number);
    }
    // end

    @Test
    void pagesFollowTheirCursor() {
        TicketService.Listing first = service.list("web", null);
        TicketService.Listing second = service.list("web", first.cursor());
        assertThat(first.tickets()).hasSize(25);
        assertThat(second.tickets()).extracting(Ticket::number).containsExactly(26, 27, 28, 29, 30);
        assertThat(second.cursor()).isNull();
        assertThatThrownBy(() -> service.list("other", first.cursor())).isInstanceOf(InvalidCursorException.class);
    }

    @Test
    void theSecondOfTwoEditsIsRefused() {
        String etag = service.list("web", null).tickets().get(0).etag();
        assertThat(service.save(new Ticket("web", 1, "Mine", "owner1", 0, etag)))
                .isEqualTo(204);
        assertThat(service.save(new Ticket("web", 1, "No, mine", "owner2", 0, etag)))
                .isEqualTo(412);
        assertThat(service.save(new Ticket("web", 99, "Gone", null, 0, etag))).isEqualTo(404);
        assertThat(service.vote("web", 1)).isEqualTo(1);
        assertThat(service.ownedBy("web", "owner1"))
                .containsExactly(service.list("web", null).tickets().get(0));
        assertThat(service.overview("web")).hasSize(30).startsWith(new TicketService.Summary(1, "Mine"));
        assertThat(service.rewrite().unchanged()).isEqualTo(30);
        assertThat(service.ownedBy("web", "owner2")).isEmpty();
    }
}
