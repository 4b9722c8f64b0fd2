package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.TableApi;
import java.util.Iterator;

/** Lists an account's tables, lazily and with one request at a time. */
public final class TableLister {
    private TableLister() {}

    public static Iterator<String> list(TableApi api) {
        LoopRequests requests = new LoopRequests(api);
        Pager pager = new Pager();
        return new FlatteningIterator<>(
                () -> pager.ended() ? null : pager.accept(requests.step(current -> current.listTables(pager.token()))));
    }
}
