package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows continuation tokens. It is a state machine without I/O: ask it what to send, send that in any way, and give it
 * the reply. A request that fails changes nothing here, so asking again repeats it. Not thread-safe.
 *
 * <p>A short or empty page can carry a token. Only a page without one ends the listing.
 */
public final class Pager {
    /**
     * A place in a listing.
     *
     * @param token null at the start
     * @param skip how many items after the token were handed out already
     */
    public record Position(@Nullable ContinuationToken token, int skip) {
        public static final Position START = new Position(null, 0);

        /** The page size to send from here, for a reader that wants this many more items. */
        int top(int wanted) {
            return Math.min(ServiceLimits.MAX_PAGE_ROWS, skip + wanted);
        }
    }

    private final TokenLoopGuard guard = new TokenLoopGuard();
    private Position position;
    private boolean ended;

    public Pager() {
        this(Position.START);
    }

    public Pager(Position start) {
        position = start;
    }

    public boolean ended() {
        return ended;
    }

    /** The place of the next item, until the listing has ended. */
    public Position position() {
        return position;
    }

    /** The token to send next. */
    public @Nullable ContinuationToken token() {
        return position.token;
    }

    /** Moves past the reply to {@link #token()}, and returns its new items. */
    public <T> List<T> accept(ReplyPage<T> page) {
        return accept(page, Long.MAX_VALUE);
    }

    /** The same, but stops after this many items. The rest of the page will be asked for again. */
    public <T> List<T> accept(ReplyPage<T> page, long wanted) {
        List<T> items = page.items();
        int from = Math.min(position.skip, items.size());
        int to = from + (int) Math.min(items.size() - from, wanted);
        if (to < items.size()) {
            // A server that overshoots $top has no token for the item at which we stop.
            position = new Position(position.token, to);
        } else {
            guard.check(position.token, page);
            ended = page.next() == null;
            if (!ended) position = new Position(page.next(), position.skip - from);
        }
        return from == 0 && to == items.size() ? items : items.subList(from, to);
    }
}
