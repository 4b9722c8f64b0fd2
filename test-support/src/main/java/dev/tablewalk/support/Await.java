package dev.tablewalk.support;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for something that another thread or process does, where a fixed sleep would be a guess. */
public final class Await {
    private Await() {}

    /** Fails after a minute. */
    public static void until(Callable<Boolean> condition) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        try {
            while (!condition.call()) {
                if (System.nanoTime() - deadline > 0) throw new AssertionError("The condition did not come true");
                Thread.sleep(5);
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
