package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A selection, checked and spelled as the service takes it. A null filter or select means all rows or all columns. */
public record PreparedQuery(
        String table, @Nullable String filter, @Nullable String select) {
    public ReplyPage<Entity> fetch(TableApi api, int top, @Nullable ContinuationToken from) {
        return fetch(api, top, from, next -> {});
    }

    /** {@code onHeaders} hears of the next token before the body is read. */
    ReplyPage<Entity> fetch(
            TableApi api, int top, @Nullable ContinuationToken from, Consumer<@Nullable ContinuationToken> onHeaders) {
        return api.query(table, filter, select, top, from, onHeaders);
    }
}
