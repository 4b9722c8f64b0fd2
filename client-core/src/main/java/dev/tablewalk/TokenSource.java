package dev.tablewalk;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Threads;
import dev.tablewalk.internal.transport.Token;
import dev.tablewalk.model.Entity;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Follows the service's tokens, with at most one page fetched ahead. */
final class TokenSource implements RowSource {
    private final TableApi api;
    private final Selection selection;
    private final @Nullable String filter;
    private final int pageSize;
    private final boolean readAhead;
    private final LoopGuard guard = new LoopGuard();
    private Position position;
    private boolean pastFirstPage;
    private @Nullable Fetch ahead;

    TokenSource(TableApi api, Selection selection, int pageSize, boolean readAhead, Position start) {
        this.api = api;
        this.selection = selection;
        this.filter = selection.filter();
        this.pageSize = pageSize;
        this.readAhead = readAhead;
        this.position = start;
    }

    @Override
    public Slice next(long wanted) {
        Token sent = position.token();
        int skip = position.skip();
        int top = (int) Math.min(TableApi.MAX_PAGE, skip + Math.min(pageSize, wanted));
        Token.Listing<Entity> page = readAhead && pastFirstPage && skip == 0
                ? fetchWithNext(sent, top, wanted)
                : api.query(selection.table(), filter, selection.select(), top, sent, next -> {});

        List<Entity> rows = page.items();
        int from = Math.min(skip, rows.size());
        int to = from + (int) Math.min(rows.size() - from, wanted);
        // A page that is left unfinished will be asked for again, which is no loop.
        if (to == rows.size()) guard.check(sent, page);
        pastFirstPage = true;
        // A server that overshoots $top has no token for the row at which we stop.
        Position next = to < rows.size()
                ? new Position(sent, to)
                : page.next() == null ? null : new Position(page.next(), skip - from);
        if (next != null) position = next;
        if (ahead != null && (next == null || !next.equals(new Position(ahead.from, 0)))) close();
        return new Slice(rows.subList(from, to), next);
    }

    private Token.Listing<Entity> fetchWithNext(@Nullable Token sent, int top, long wanted) {
        Fetch current = ahead != null ? ahead : new Fetch(sent, top);
        ahead = null;
        try {
            // The page in flight counts as full, so nothing beyond the limit is ever asked for.
            long beyond = wanted - current.top;
            Optional<Token> next = Threads.await(current.announced);
            if (next.isPresent() && beyond > 0) ahead = new Fetch(next.get(), (int) Math.min(pageSize, beyond));
            Token.Listing<Entity> page = Threads.await(current.page);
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
        final @Nullable Token from;
        final int top;
        /** The next token, as soon as headers arrive; empty if there is none, or the page fails before that. */
        final CompletableFuture<Optional<Token>> announced = new CompletableFuture<>();

        final FutureTask<Token.Listing<Entity>> page;

        Fetch(@Nullable Token from, int top) {
            this.from = from;
            this.top = top;
            page = new FutureTask<>(() -> {
                try {
                    return api.query(
                            selection.table(),
                            filter,
                            selection.select(),
                            top,
                            from,
                            next -> announced.complete(Optional.ofNullable(next)));
                } finally {
                    announced.complete(Optional.empty());
                }
            });
            Threads.shared().execute(page);
        }
    }
}
