package dev.tablewalk;

import dev.tablewalk.internal.transport.Token;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a listing's tokens to its end, one request at a time. */
final class TokenWalk<T> {
    private final Function<@Nullable Token, Token.Listing<T>> fetch;
    private final LoopGuard guard = new LoopGuard();
    private @Nullable Token token;
    private boolean ended;

    TokenWalk(Function<@Nullable Token, Token.Listing<T>> fetch) {
        this(fetch, null);
    }

    TokenWalk(Function<@Nullable Token, Token.Listing<T>> fetch, @Nullable Token start) {
        this.fetch = fetch;
        this.token = start;
    }

    /** The next page, which may be empty, or null after the last. */
    @Nullable
    List<T> next() {
        if (ended) return null;
        Token.Listing<T> page = fetch.apply(token);
        guard.check(token, page);
        token = page.next();
        ended = token == null;
        return page.items();
    }

    boolean ended() {
        return ended;
    }

    @Nullable
    Token token() {
        return token;
    }
}
