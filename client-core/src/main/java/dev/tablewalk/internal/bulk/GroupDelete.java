package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.TransactionEncoder;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Deletes rows together with the rows that depend on them, such as a mapper's copies. Each group goes atomically. */
record GroupDelete(TableApi api, String table, Function<Entity, List<Write>> dependents) {
    /** Packs rows of any partitions into transactions. It returns those that must be looked at again, since theirs failed. */
    List<Entity> deleteAll(List<Entity> rows) {
        List<Entity> again = new ArrayList<>();
        List<Entity> batch = new ArrayList<>();
        int writes = 0;
        for (Entity row : rows) {
            int size = 1 + dependents.apply(row).size();
            if (!batch.isEmpty()
                    && (writes + size > ServiceLimits.MAX_BATCH_WRITES
                            || !row.partitionKey().equals(batch.get(0).partitionKey()))) {
                if (!tryDelete(batch)) again.addAll(batch);
                batch.clear();
                writes = 0;
            }
            batch.add(row);
            writes += size;
        }
        if (!batch.isEmpty() && !tryDelete(batch)) again.addAll(batch);
        return again;
    }

    private boolean tryDelete(List<Entity> rows) {
        try {
            delete(rows);
            return true;
        } catch (StaleEntityException | EntityNotFoundException | OutcomeUnknownException e) {
            return false;
        }
    }

    void delete(List<Entity> rows) {
        List<Write> writes = new ArrayList<>(rows.stream().map(Write::delete).toList());
        rows.forEach(row -> writes.addAll(dependents.apply(row)));
        while (writes.size() > 1) {
            try {
                api.batch(table, TransactionEncoder.encode(api, table, writes));
                return;
            } catch (EntityNotFoundException e) {
                // A dependent row that somebody has removed must not keep its owner alive.
                if (e.writeIndex().orElse(-1) < rows.size()) throw e;
                writes.remove(e.writeIndex().getAsInt());
            }
        }
        api.write(table, writes.get(0));
    }
}
