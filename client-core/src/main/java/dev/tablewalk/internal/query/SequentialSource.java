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
    private final TableApi api;
    private final PreparedQuery query;
    private final int pageSize;
    private final boolean readAhead;
    private final Pager pager;
    private boolean pastFirstPage;
    private @Nullable Fetch ahead;

    SequentialSource(QuerySpec spec, Pager.Position start) {
        api = spec.api();
        query = spec.selection().prepare();
        pageSize = spec.paging().pageSize();
        readAhead = spec.paging().readAhead();
        pager = new Pager(start);
    }

    @Override
    public Slice next(long wanted) {
        int top = pager.top(Math.min(pageSize, wanted));
        ReplyPage<Entity> page = readAhead && pastFirstPage && pager.position().skip() == 0
                ? fetchWithNext(top, wanted)
                : query.fetch(api, top, pager.token());
        List<Entity> rows = pager.accept(page, wanted);
        pastFirstPage = true;
        Pager.Position next = pager.ended() ? null : pager.position();

        if (ahead != null && !new Pager.Position(ahead.from, 0).equals(next)) close();
        return new Slice(rows, next);
    }

    private ReplyPage<Entity> fetchWithNext(int top, long wanted) {
        Fetch current = ahead != null ? ahead : new Fetch(pager.token(), top);
        ahead = null;
        try {
            // The page in flight counts as full, so nothing beyond the limit is ever asked for.
            long beyond = wanted - current.top;
            Optional<ContinuationToken> next = Tasks.await(current.announced);
            if (next.isPresent() && beyond > 0) ahead = new Fetch(next.get(), (int) Math.min(pageSize, beyond));
            ReplyPage<Entity> page = Tasks.await(current.page);
            // A retried page may end elsewhere than its first headers said.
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
        final @Nullable ContinuationToken from;
        final int top;

        /** The next token, as soon as headers arrive; empty if there is none, or the page fails before that. */
        final CompletableFuture<Optional<ContinuationToken>> announced = new CompletableFuture<>();

        final FutureTask<ReplyPage<Entity>> page;

        Fetch(@Nullable ContinuationToken from, int top) {
            this.from = from;
            this.top = top;
            page = new FutureTask<>(() -> {
                try {
                    return query.fetch(api, top, from, next -> announced.complete(Optional.ofNullable(next)));
                } finally {
                    announced.complete(Optional.empty());
                }
            });
            api.platform().shared().execute(page);
        }
    }
}
