package dev.tablewalk.testkit.internal.fault;

import dev.tablewalk.testkit.internal.http.ServiceError;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Charges rows against a {@link Capacity}. The account and each partition have an {@link Allowance}. A request is admitted while both of its own are above
 * zero, and then pays for all its rows, even into debt, since what a query examines is known only afterwards. Thread-safe.
 */
public final class CapacityMeter {
    private record PartitionName(String table, String key) {}

    private final @Nullable Capacity capacity;
    private final LongSupplier nanoTime;
    private final Map<PartitionName, Allowance> partitions = new HashMap<>();
    private final Allowance account;
    private int pruneAt = 1024;

    /** A null capacity is unlimited. */
    CapacityMeter(@Nullable Capacity capacity, LongSupplier nanoTime) {
        this.capacity = capacity;
        this.nanoTime = nanoTime;
        account = capacity == null
                ? Allowance.of(0, false, 0)
                : Allowance.of(capacity.accountRows(), capacity.inWindows(), nanoTime.getAsLong());
    }

    /** Refuses the request unless both the account and this partition have room. {@code rows} is what it is known to cost. */
    public void admit(String table, String partition, int rows) {
        if (capacity == null) return;
        synchronized (this) {
            if (account.left(nanoTime.getAsLong()) > 0 && hasRoom(table, partition)) return;
            if (capacity.inWindows()) charge(table, partition, rows);
            throw ServiceError.busy();
        }
    }

    /** Whether a query that was admitted may go on into this partition. */
    public boolean hasRoom(String table, String partition) {
        if (capacity == null) return true;
        synchronized (this) {
            Allowance own = partitions.get(new PartitionName(table, partition));
            return own == null || own.left(nanoTime.getAsLong()) > 0;
        }
    }

    public void charge(String table, String partition, int rows) {
        if (capacity == null) return;
        synchronized (this) {
            long now = nanoTime.getAsLong();
            Allowance own = partitions.computeIfAbsent(
                    new PartitionName(table, partition),
                    name -> Allowance.of(capacity.partitionRows(), capacity.inWindows(), now));
            account.take(rows, now);
            own.take(rows, now);
            if (partitions.size() > pruneAt) {

                partitions.values().removeIf(each -> each.isUntouched(now));
                pruneAt = 1024 + 2 * partitions.size();
            }
        }
    }

    /** For a request whose cost is known beforehand. */
    public void admitAndCharge(String table, String partition, int rows) {
        if (capacity == null) return;
        synchronized (this) {
            admit(table, partition, rows);
            charge(table, partition, rows);
        }
    }
}
