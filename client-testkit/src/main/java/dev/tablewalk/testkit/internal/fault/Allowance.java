package dev.tablewalk.testkit.internal.fault;

/** The rows that the account, or one partition, may still be asked for. It can go into debt. Not thread-safe. */
abstract sealed class Allowance {
    private static final long SECOND = 1_000_000_000;

    final double rate;
    double rows;
    long asOf;

    private Allowance(long rate, long now) {
        this.rate = (double) rate;
        rows = this.rate;
        asOf = now;
    }

    static Allowance of(long rate, boolean inWindows, long now) {
        return inWindows ? new Windows(rate, now) : new Bucket(rate, now);
    }

    /** What is left, once this much time has passed. */
    abstract double refilled(long now);

    final double left(long now) {
        if (now > asOf) {
            rows = Math.min(rate, refilled(now));
            asOf = now;
        }
        return rows;
    }

    final void take(int count, long now) {
        rows = left(now) - count;
    }

    final boolean isUntouched(long now) {
        return left(now) >= rate;
    }

    /** Refills steadily, up to one second's worth. */
    private static final class Bucket extends Allowance {
        Bucket(long rate, long now) {
            super(rate, now);
        }

        @Override
        double refilled(long now) {
            return rows + rate * (now - asOf) / SECOND;
        }
    }

    /** Refills at each full second, and forgives a debt beyond half a second's worth. */
    private static final class Windows extends Allowance {
        Windows(long rate, long now) {
            super(rate, now);
        }

        @Override
        double refilled(long now) {
            long windows = now / SECOND - asOf / SECOND;
            return windows == 0 ? rows : Math.max(rows, -rate / 2) + rate * windows;
        }
    }
}
