package dev.tablewalk.cli.inspect;

import dev.tablewalk.Piece;
import dev.tablewalk.Query;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The first rows of each of a table's pieces, summed up. The pieces are of about equal size, so the sample spans the table as its rows do. */
final class TableSample {
    private static final int ROWS = 2000;

    /** A piece's sample ends early once it weighs this much. */
    private static final long BYTES_PER_PIECE = 2L << 20;

    private static final int CONCURRENCY = 4;

    final Map<String, Map<String, Long>> typesByColumn = new TreeMap<>();
    final KeyPatterns partitionKeys = new KeyPatterns();
    final KeyPatterns rowKeys = new KeyPatterns();
    final Set<String> partitions = new HashSet<>();
    final List<Instant> written = new ArrayList<>();
    long rows;
    long copies;
    long bytes;

    TableSample(Query<Entity> all, List<Piece> pieces) {
        ExecutorService pool = Executors.newFixedThreadPool(CONCURRENCY);
        try {
            pieces.stream()
                    .map(piece -> CompletableFuture.runAsync(() -> read(all.within(piece), ROWS / pieces.size()), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            pool.shutdownNow();
        }
        Collections.sort(written);
    }

    private void read(List<Query<Entity>> parts, int most) {
        long taken = 0;
        long weight = 0;
        for (Query<Entity> part : parts) {
            for (Entity row : part.limit(most - taken).readAhead(false)) {
                add(row);
                weight += row.size();
                if (++taken == most || weight > BYTES_PER_PIECE) return;
            }
        }
    }

    private synchronized void add(Entity row) {
        rows++;
        bytes += row.size();
        partitions.add(row.partitionKey());
        partitionKeys.add(row.partitionKey());
        rowKeys.add(row.rowKey());
        if (row.isCopy()) copies++;
        row.timestamp().ifPresent(written::add);
        row.forEach((name, value) ->
                typesByColumn.computeIfAbsent(name, unused -> new TreeMap<>()).merge(Words.type(value), 1L, Long::sum));
    }
}
