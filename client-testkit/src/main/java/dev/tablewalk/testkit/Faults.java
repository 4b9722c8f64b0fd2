package dev.tablewalk.testkit;

import dev.tablewalk.testkit.internal.fault.Capacity;
import dev.tablewalk.testkit.internal.fault.Fault;
import dev.tablewalk.testkit.internal.fault.FaultPlan;
import dev.tablewalk.testkit.internal.fault.Quirk;
import java.time.Duration;

/**
 * What the embedded service does that the real one may do too. Immutable; each method returns a changed copy. Chances
 * run from 0 to 1. With one seed, the same requests in the same order meet the same faults.
 *
 * <pre>{@code
 * server.faults(Faults.seeded(1).awkwardPaging().throttling(0.1).lostReplies(0.05));
 * }</pre>
 */
public final class Faults {
    private final FaultPlan plan;

    private Faults(FaultPlan plan) {
        this.plan = plan;
    }

    FaultPlan plan() {
        return plan;
    }

    /** A well-behaved service. */
    public static Faults none() {
        return seeded(0);
    }

    /** No faults yet; the seed drives those that are added. */
    public static Faults seeded(long seed) {
        return new Faults(FaultPlan.none(seed));
    }

    /** A mix of all four paging oddities, none of which is an error. */
    public Faults awkwardPaging() {
        return emptyPages(0.2).shortPages(0.4).partitionBreaks(0.3).missingRowTokens(0.5);
    }

    /** The chance that a page has a token and no rows. */
    public Faults emptyPages(double chance) {
        return with(Fault.EMPTY_PAGE, chance);
    }

    /** The chance that a page ends early. */
    public Faults shortPages(double chance) {
        return with(Fault.SHORT_PAGE, chance);
    }

    /** The chance, at each partition boundary, that the page ends there. */
    public Faults partitionBreaks(double chance) {
        return with(Fault.PARTITION_BREAK, chance);
    }

    /** The chance that a token which points at the start of a partition has no row part. */
    public Faults missingRowTokens(double chance) {
        return with(Fault.MISSING_ROW_TOKEN, chance);
    }

    /** The chance that a request is refused with 503 ServerBusy. */
    public Faults throttling(double chance) {
        return with(Fault.THROTTLING, chance);
    }

    /** The chance that the connection closes in the middle of a reply's body. */
    public Faults cutBodies(double chance) {
        return with(Fault.CUT_BODY, chance);
    }

    /** The chance that a write is carried out and the connection then closes without a reply. */
    public Faults lostReplies(double chance) {
        return with(Fault.LOST_REPLY, chance);
    }

    /** Returns rows out of key order, within and across pages, as Cosmos DB does. */
    public Faults unsorted() {
        return new Faults(plan.with(Quirk.UNSORTED));
    }

    /**
     * Compares a literal with a value of another type as Azure Storage is reported to, where by default it matches nothing. An
     * Int32 literal compares by value with an Int64 or a Double, and an Int64 literal with a Double. For every other pair,
     * {@code lt}, {@code le} and {@code ne} are true, and the rest false.
     */
    public Faults looseComparisons() {
        return new Faults(plan.with(Quirk.LOOSE_COMPARISONS));
    }

    /** Makes a comparison on an absent property unknown, as in SQL, so that its {@code not} matches nothing either. By default that matches. */
    public Faults strictNegation() {
        return new Faults(plan.with(Quirk.STRICT_NEGATION));
    }

    /**
     * Sorts and compares text by code point, where by default that goes by UTF-16 code unit. The two differ between characters above U+FFFF, such as emoji, and those from U+E000 to U+FFFF. Each query then sorts its whole table, so keep that small.
     */
    public Faults codePointOrder() {
        return new Faults(plan.with(Quirk.CODE_POINT_ORDER));
    }

    /** Lets the faults that have a chance strike this often in all: {@code lostReplies(1).atMost(1)} loses one reply. */
    public Faults atMost(long times) {
        if (times < 0) throw new IllegalArgumentException("times must not be negative: " + times);
        return new Faults(plan.withMaxStrikes(times));
    }

    /**
     * Limits the rows a second that the account, and each partition, can examine or write. A query pays for the rows that it
     * examines, not for those that it returns. Up to one second's worth can be saved up. Beyond that, requests are refused with 503
     * ServerBusy, and a page ends early at a partition that has no room.
     */
    public Faults capacity(long accountRowsPerSecond, long partitionRowsPerSecond) {
        return new Faults(plan.withCapacity(new Capacity(accountRowsPerSecond, partitionRowsPerSecond, false)));
    }

    /**
     * The same limits, counted in a harsher way, since Azure does not say how it counts. Time is cut into windows of one second, and nothing can be
     * saved up. Once a window is full, the rest of it is refused. A refused request counts too: a write as its rows, and a read as one. What a window
     * ran over is taken from the next, up to half of that.
     */
    public Faults capacityInWindows(long accountRowsPerSecond, long partitionRowsPerSecond) {
        return new Faults(plan.withCapacity(new Capacity(accountRowsPerSecond, partitionRowsPerSecond, true)));
    }

    /** The {@link #capacity} that Azure publishes as its targets: 20,000 rows a second for the account, and 2,000 for a partition. */
    public Faults azureCapacity() {
        return capacity(20_000, 2_000);
    }

    /** Delays each request. */
    public Faults latency(Duration delay) {
        if (delay.isNegative()) throw new IllegalArgumentException("latency must not be negative: " + delay);
        return new Faults(plan.withLatency(delay));
    }

    /** Sets the clock that checks signatures ahead of this machine's, or behind it if negative. */
    public Faults clockOffset(Duration offset) {
        return new Faults(plan.withClockOffset(offset));
    }

    /** For this long after a table is deleted, creating it fails with 409 TableBeingDeleted. */
    public Faults deletionTime(Duration time) {
        return new Faults(plan.withDeletionTime(time));
    }

    private Faults with(Fault fault, double chance) {
        if (!(chance >= 0 && chance <= 1)) throw new IllegalArgumentException("A chance runs from 0 to 1: " + chance);
        return new Faults(plan.withChance(fault, chance));
    }
}
