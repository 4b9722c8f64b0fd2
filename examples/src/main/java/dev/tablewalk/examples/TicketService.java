package dev.tablewalk.examples;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.CopyKey;
import dev.tablewalk.mapper.Default;
import dev.tablewalk.mapper.ETag;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.UpdateResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The core of a web service: it pages with cursors, and lets no edit silently undo another. */
public final class TicketService {
    // snippet: ticket
    public record Ticket(
            @PartitionKey String project,
            @RowKey(width = 6) int number,
            String title,
            @CopyKey("byOwner") @Nullable String owner,
            @Default("0") int votes,
            @ETag @Nullable String etag) {}
    // end

    // snippet: summary
    public record Summary(int number, String title) {}
    // end

    /** What an endpoint would send as JSON. The cursor is null on the last page. */
    public record Listing(List<Ticket> tickets, @Nullable String cursor) {}

    private final MappedTable<Ticket> tickets;

    public TicketService(Table table) {
        tickets = MappedTable.of(table, Ticket.class);
    }

    public void open(String project, int number, String title) {
        tickets.insert(new Ticket(project, number, title, null, 0, null));
    }

    /** Throws {@link InvalidCursorException} for a cursor that is damaged or another project's: answer 400. */
    public Listing list(String project, @Nullable String cursor) {
        // snippet: page
        Query<Ticket> query = tickets.partition(project).query();
        Page<Ticket> page = (cursor == null ? query : query.after(Cursor.parse(cursor))).page(25);
        return new Listing(page.rows(), page.next().map(Cursor::encode).orElse(null));
        // end
    }

    /** Saves a form. The ticket carries the ETag that the form was filled from. Returns the HTTP status. */
    public int save(Ticket edited) {
        // snippet: save
        try {
            tickets.replace(edited);
            return 204;
        } catch (StaleEntityException e) {
            return 412; // somebody else saved first
        } catch (EntityNotFoundException e) {
            return 404;
        }
        // end
    }

    /** Needs no ETag from the caller: a lost race is simply run again. */
    public int vote(String project, int number) {
        return tickets.update(
                        project,
                        number,
                        t -> new Ticket(t.project(), t.number(), t.title(), t.owner(), t.votes() + 1, t.etag()))
                .votes();
    }

    public List<Summary> overview(String project) {
        // snippet: summaries
        return tickets.partition(project).query().as(Summary.class).page(50).rows();
        // end
    }

    /** For after a deploy that changed the class. */
    public UpdateResult rewrite() {
        // snippet: rewrite
        return tickets.updateAll(tickets.query().scan(), ticket -> ticket);
        // end
    }

    public List<Ticket> ownedBy(String project, String owner) {
        // snippet: lookup
        return tickets.partition(project).by("byOwner").with(owner).query().stream()
                .toList();
        // end
    }
}
