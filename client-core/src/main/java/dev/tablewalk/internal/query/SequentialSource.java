package dev.tablewalk.internal.query;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page after another. From the second page on, it asks for the next page as soon as the headers of this one
 * name its token, so one page downloads while another is parsed.
 */
final class SequentialSource implements RowSource {
    /** The page that the caller still holds, the one that it waits for, and the one after. */
    private static final int PAGES_HELD = 3;

    private final PreparedQuery query;
    private final int pageSize;
    private final boolean readAhead;
    private final PageSizer sizer;
    private final Pager pager;
    /** The partition that the next page probably starts in, for the pace. */
    private String partition;

    private boolean pastFirstPage;
    private @Nullable Fetch ahead;

    SequentialSource(QuerySpec spec, Pager.Position start) {
        query = spec.selection().prepare();
        pageSize = spec.paging().pageSize();
        readAhead = spec.paging().readAhead();
        sizer = new PageSizer(spec.paging().maxBufferedBytes(), PAGES_HELD);
        pager = new Pager(start);
        partition = spec.selection().partitions().lower().orElse("");
    }

    @Override
    public Slice next(TableApi tableApi, long wanted) {
        TableApi api = tableApi.readingPartition(partition);
        int rows = (int) Math.min(pageSize, wanted);
        ReplyPage<Entity> page = readAhead && pastFirstPage && pager.position().skip() == 0
                ? fetchWithNext(api, rows, wanted)
                : sizer.fetch(api, query, pager.position(), rows, next -> {}).page();
        List<Entity> fresh = pager.accept(page, wanted);
        pastFirstPage = true;
        if (!fresh.isEmpty()) partition = fresh.get(fresh.size() - 1).partitionKey();
        Pager.Position next = pager.ended() ? null : pager.position();
        if (ahead != null && !ahead.from.equals(next)) close();
        return new Slice(fresh, next);
    }

    private ReplyPage<Entity> fetchWithNext(TableApi api, int rows, long wanted) {
        Fetch current = ahead != null ? ahead : new Fetch(api, pager.position(), rows);
        ahead = null;
        try {
            // The page in flight counts as full, so nothing beyond the limit is ever asked for.
            long beyond = wanted - current.rows;
            Optional<ContinuationToken> next = Tasks.await(current.announced);
            if (next.isPresent() && beyond > 0) {
                ahead = new Fetch(api, new Pager.Position(next.get(), 0), (int) Math.min(pageSize, beyond));
            }
            ReplyPage<Entity> page = Tasks.await(current.page);
            // A page that was asked for again may end elsewhere than its first headers said.
            if (!next.equals(Optional.ofNullable(page.next()))) close();
            return page;
        } catch (RuntimeException e) {
            current.page.cancel(true);
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (ahead != null) ahead.page.cancel(true);
        ahead = null;
    }

    /** A page on its way, on another thread. */
    private final class Fetch {
        final Pager.Position from;
        final int rows;

        /** The next token, as soon as headers arrive; empty if there is none, or the page fails before that. */
        final CompletableFuture<Optional<ContinuationToken>> announced = new CompletableFuture<>();

        final FutureTask<ReplyPage<Entity>> page;

        Fetch(TableApi api, Pager.Position from, int rows) {
            this.from = from;
            this.rows = rows;
            page = new FutureTask<>(() -> {
                try {
                    return sizer.fetch(api, query, from, rows, next -> announced.complete(Optional.ofNullable(next)))
                            .page();
                } finally {
                    announced.complete(Optional.empty());
                }
            });
            api.platform().shared().execute(page);
        }
    }
}
