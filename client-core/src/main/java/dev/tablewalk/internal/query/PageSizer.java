package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.transport.PageRequest;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.WeighedPage;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fetches pages that fit a share of a reader's memory. The service takes a page size in rows, and rows run from a few bytes
 * to a megabyte, so the size asked for follows the rows seen so far. A reply that outgrows the share all the same is dropped,
 * and asked for again in a smaller page. Thread-safe.
 */
public final class PageSizer {
    public static final long DEFAULT_BUDGET = 64L * 1024 * 1024;

    /** Pages aim this far below their share, so that rows which vary do not make them overflow. */
    private static final double HEADROOM = 1.25;

    /** Keeps a share below the default limit on replies, which fails instead of shrinking. */
    private static final long MAX_SHARE = 128L * 1024 * 1024;

    /** A page that was kept, and what its rows weigh. */
    public record Fetched(ReplyPage<Entity> page, long weight, List<Entity> received) {}

    /** A cap counts each request as a full page, and most listed partitions are small. So under a cap, the first page of each is this long. */
    private static final int FIRST_ROWS_OF_LISTED = 10;

    private final long share;
    private volatile double rowWeight = 1;
    private volatile int lastTop = ServiceLimits.MAX_PAGE_ROWS;

    /** Whether the filter finds rows so readily that a smaller page costs the service less. Otherwise it searches just as far. */
    private volatile boolean fillsPages;

    /** {@code pages} is how many the reader may hold at once within its budget. */
    public PageSizer(long budget, long pages) {
        share = Math.max(1, Math.min(MAX_SHARE, budget / pages));
    }

    /** Another sizer that starts from what this one has learnt. */
    public PageSizer fork() {
        PageSizer fork = new PageSizer(share, 1);
        fork.rowWeight = rowWeight;
        fork.fillsPages = fillsPages;
        return fork;
    }

    /** How many rows the latest page was asked to have. */
    public int lastTop() {
        return lastTop;
    }

    public long share() {
        return share;
    }

    /** The most that the next page should weigh. One row may be more than the share. */
    public long nextWeight() {
        return Math.max(share, (long) rowWeight);
    }

    /** The rows to ask for next, at most this many. */
    public int rows(int wanted) {
        return (int) Math.max(1, Math.min(wanted, share / HEADROOM / rowWeight));
    }

    /** The page at the pager's place, with at most this many new rows. The pager is left as it is. */
    public Fetched fetch(
            TableApi api,
            PreparedQuery query,
            Pager.Position place,
            int wanted,
            Consumer<@Nullable ContinuationToken> onHeaders) {
        boolean tentative = query.isListed() && place.token() == null && !fillsPages && api.isCapped();
        for (int rows = rows(tentative ? Math.min(wanted, FIRST_ROWS_OF_LISTED) : wanted); ; ) {
            // One row cannot be made smaller, so it has only the limit that no real row reaches.
            long allowance = rows == 1 ? Long.MAX_VALUE : share;
            api.awaitCap(place.top(rows));
            WeighedPage reply = api.query(
                    new PageRequest(
                            query.table(),
                            query.filterFor(api),
                            query.select(),
                            place.top(rows),
                            place.token(),
                            allowance,
                            query.returnsAllItReads() || fillsPages),
                    onHeaders);
            ReplyPage<Entity> page = reply.page();
            double seen = reply.weight() / Math.max(reply.rows(), 0.5);
            if (page != null) {
                // One page of small rows does not prove that the large ones are over.
                if (reply.rows() > 0) rowWeight = Math.max(seen, rowWeight / 2);
                lastTop = rows;
                if (page.next() != null) fillsPages = reply.full();
                return new Fetched(query.narrow(page), reply.weight(), page.items());
            }
            rowWeight = seen;
            // A server that sends more rows than it was asked for will not be cured by asking for a few less.
            rows = reply.rows() > place.top(rows) ? 1 : rows(rows - 1);
        }
    }
}
