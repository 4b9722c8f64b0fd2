package dev.tablewalk.testkit.internal.fault;

import dev.tablewalk.testkit.internal.http.ServiceError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Charges rows against a {@link Capacity}. The account and each partition have a balance that refills at their rate, up to
 * one second's worth. A request is admitted while its balances are above zero, and then pays for all its rows, even into
 * debt, since what a query examines is known only afterwards. Thread-safe.
 */
public final class CapacityMeter {
    private static final class Balance {
        final long rate;
        double rows;
        long asOf;

        Balance(long rate, long now) {
            this.rate = rate;
            rows = (double) rate;
            asOf = now;
        }

        double refill(long now) {
            rows = Math.min((double) rate, rows + Math.max(0, now - asOf) / 1e9 * rate);
            asOf = now;
            return rows;
        }
    }

    private record PartitionName(String table, String key) {}

    private final @Nullable Capacity capacity;
    private final LongSupplier nanoTime;
    private final Map<PartitionName, Balance> partitions = new HashMap<>();
    private final Balance account;
    private int pruneAt = 1024;

    /** A null capacity is unlimited. */
    CapacityMeter(@Nullable Capacity capacity, LongSupplier nanoTime) {
        this.capacity = capacity;
        this.nanoTime = nanoTime;
        account = new Balance(capacity == null ? 0 : capacity.accountRows(), nanoTime.getAsLong());
    }

    /** Refuses the request unless both the account and this partition have room. */
    public void admit(String table, String partition) {
        if (capacity == null) return;
        synchronized (this) {
            if (account.refill(nanoTime.getAsLong()) <= 0 || !hasRoom(table, partition)) throw ServiceError.busy();
        }
    }

    /** Whether a query that was admitted may go on into this partition. */
    public boolean hasRoom(String table, String partition) {
        if (capacity == null) return true;
        synchronized (this) {
            Balance balance = partitions.get(new PartitionName(table, partition));
            return balance == null || balance.refill(nanoTime.getAsLong()) > 0;
        }
    }

    public void charge(String table, String partition, int rows) {
        if (capacity == null) return;
        synchronized (this) {
            long now = nanoTime.getAsLong();
            Balance own = partitions.computeIfAbsent(
                    new PartitionName(table, partition), name -> new Balance(capacity.partitionRows(), now));
            for (Balance balance : List.of(account, own)) balance.rows = balance.refill(now) - rows;
            if (partitions.size() > pruneAt) {
                // A full balance is the same as none.
                partitions.values().removeIf(balance -> balance.refill(now) >= balance.rate);
                pruneAt = 1024 + 2 * partitions.size();
            }
        }
    }

    /** For a request whose cost is known beforehand. */
    public void admitAndCharge(String table, String partition, int rows) {
        if (capacity == null) return;
        synchronized (this) {
            admit(table, partition);
            charge(table, partition, rows);
        }
    }
}
