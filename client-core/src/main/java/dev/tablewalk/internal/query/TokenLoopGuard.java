package dev.tablewalk.internal.query;

import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.TableException;
import org.jspecify.annotations.Nullable;

/** Notices a server whose tokens go round in a circle, in constant memory (Brent's method). */
final class TokenLoopGuard {
    /** A busy service may hand back the same token with no rows, so that is borne for a while. */
    private static final int MAX_EMPTY_REPEATS = 50;

    private @Nullable ContinuationToken landmark;
    private long steps;
    private long stride = 1;
    private int emptyRepeats;

    void check(@Nullable ContinuationToken sent, ReplyPage<?> page) {
        ContinuationToken next = page.next();
        if (next == null) return;
        if (next.equals(sent)) {
            if (page.items().isEmpty() && ++emptyRepeats < MAX_EMPTY_REPEATS) return;
            emptyRepeats = 0;
            throw loop();
        }
        emptyRepeats = 0;
        if (next.equals(landmark)) throw loop();
        if (++steps == stride) {
            landmark = next;
            steps = 0;
            stride *= 2;
        }
    }

    private static TableException loop() {
        return new TableException(
                "The server keeps returning a continuation token that it returned before, so reading would"
                        + " never end; a proxy may be dropping the query string or caching replies",
                new TableException.Details(200, ErrorCodes.PAGING_LOOP),
                null);
    }
}
