package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Waiting;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a list of partitions in order. The first pages of the next few are fetched side by side, since most lists are of small partitions.
 * Its position is a partition and a token within it, in the shape of one token.
 */
final class ListSource implements RowSource {
    /** No token of the service starts so, and no key holds a #. */
    private static final String MARK = "#in#";

    private static final int USUAL_PARALLELISM = 32;

    /** A reader may leave early, so no more than this are asked for at first. Each partition that it finishes adds one. */
    private static final int FIRST_WINDOW = 4;

    private final QuerySpec spec;
    private final BiFunction<QuerySpec, Pager.Position, RowSource> ranges;
    private final List<String> partitions;
    private final int parallelism;

    /** By their index in the list. */
    private final Map<Integer, Future<Slice>> firstPages = new ConcurrentHashMap<>();

    private int current;
    private int finished;
    private long heaviestPage;

    /** The rest of the current partition, or null while its first page is due. */
    private volatile @Nullable RowSource rest;

    ListSource(QuerySpec spec, Pager.Position start, BiFunction<QuerySpec, Pager.Position, RowSource> ranges) {
        this.spec = spec;
        this.ranges = ranges;
        parallelism = spec.paging().readAhead() ? spec.job().parallelismOr(USUAL_PARALLELISM) : 1;
        partitions = requireNonNull(spec.selection().listedPartitions());
        ContinuationToken token = start.token();
        if (token == null) return;
        String[] parts = token.first().substring(MARK.length()).split("#", 2);
        current = partitions.indexOf(parts[0]);
        if (current < 0) throw new InvalidCursorException("The cursor belongs to another list of partitions");
        if (parts.length == 2 || start.skip() > 0) {
            goOn(new Pager.Position(
                    parts.length == 2 ? new ContinuationToken(parts[1], token.row()) : null, start.skip()));
        }
    }

    /** A token of the service's own comes from a read of the whole range, and so does the rest of that read. */
    static boolean serves(QuerySpec spec, Pager.Position start) {
        return spec.selection().listsPartitions()
                && (start.token() == null
                        ? start.skip() == 0
                        : start.token().first().startsWith(MARK));
    }

    @Override
    public Slice next(TableApi api, long wanted) {
        Slice slice;
        if (rest != null) {
            slice = rest.next(api, wanted);
        } else {
            fetchAhead(api, wanted);
            slice = awaitFirstPage();
            heaviestPage = Math.max(
                    heaviestPage / 2,
                    slice.rows().stream().mapToLong(Entity::size).sum());
            if (slice.next() != null) goOn(slice.next());
        }
        if (slice.next() != null) return new Slice(slice.rows(), place(slice.next()));
        if (rest != null) rest.close();
        rest = null;
        current++;
        finished++;
        return new Slice(slice.rows(), current == partitions.size() ? null : place(Pager.Position.START));
    }

    private Slice awaitFirstPage() {
        try {
            return Tasks.await(requireNonNull(firstPages.get(current)));
        } catch (RuntimeException e) {
            // The others have probably met the same trouble, which would be old news when their turn came.
            dropFirstPages();
            throw e;
        } finally {
            firstPages.remove(current);
        }
    }

    private void dropFirstPages() {
        firstPages.values().forEach(page -> page.cancel(true));
        firstPages.clear();
    }

    private void fetchAhead(TableApi api, long wanted) {
        // A page of one row may be larger than its share of the memory.
        long fitting = Math.max(1, spec.paging().maxBufferedBytes() / 2 / Math.max(1, heaviestPage));
        long end = Math.min(
                partitions.size(), current + Math.min(fitting, Math.min(parallelism, FIRST_WINDOW + finished)));
        for (int index = current; index < end; index++) {
            if (firstPages.containsKey(index)) continue;
            // A source for one page holds only one of the three that its budget allows for.
            QuerySpec part = partition(index, Math.min(1, 1.5 / parallelism));
            FutureTask<Slice> page =
                    new FutureTask<>(() -> new SequentialSource(part, Pager.Position.START).next(api, wanted));
            firstPages.put(index, page);
            api.platform().shared().execute(page);
        }
    }

    private void goOn(Pager.Position from) {
        rest = ranges.apply(partition(current, 0.5), from);
    }

    /** The query of one partition, with this share of the memory. */
    private QuerySpec partition(int index, double share) {
        long bytes = Math.max(1, (long) (spec.paging().maxBufferedBytes() * share));
        return spec.with(spec.selection().partitions(KeyRange.equalTo(partitions.get(index))))
                .with(spec.paging().withJob(job -> job.withMaxBufferedBytes(bytes)));
    }

    private Pager.Position place(Pager.Position within) {
        String start = MARK + partitions.get(current);
        ContinuationToken token = within.token();
        return new Pager.Position(
                token == null
                        ? new ContinuationToken(start, null)
                        : new ContinuationToken(start + "#" + token.first(), token.row()),
                within.skip());
    }

    @Override
    public void onWaiting(Waiting waiting) {
        RowSource reading = rest;
        if (reading != null) reading.onWaiting(waiting);
    }

    @Override
    public void close() {
        dropFirstPages();
        if (rest != null) rest.close();
    }
}
