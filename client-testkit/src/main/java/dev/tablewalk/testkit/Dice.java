package dev.tablewalk.testkit;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Decides when the configured faults strike. */
final class Dice {
    final Faults faults;
    private final Random random;
    private final AtomicLong strikes = new AtomicLong();

    Dice(Faults faults) {
        this.faults = faults;
        // Random's first draws are alike for seeds that are close; this spreads them.
        this.random = new Random(new SplittableRandom(faults.seed).nextLong());
    }

    boolean strikes(double chance) {
        return chance > 0 && random.nextDouble() < chance && strikes.getAndIncrement() < faults.limit;
    }

    int pageSize(int asked) {
        if (strikes(faults.emptyPages)) return 0;
        return strikes(faults.shortPages) ? 1 + random.nextInt(asked) : asked;
    }

    boolean breakAtPartition() {
        return strikes(faults.partitionBreaks);
    }

    boolean dropRowToken() {
        return strikes(faults.missingRowTokens);
    }

    boolean unsorted() {
        return faults.unsorted;
    }

    void shuffleIfUnsorted(List<Row> page) {
        if (faults.unsorted) Collections.shuffle(page, random);
    }

    long cut(long length) {
        return random.nextLong(length);
    }

    Instant now() {
        return Instant.now().plus(faults.clockOffset);
    }
}
