package dev.tablewalk.support;

import java.util.concurrent.atomic.AtomicInteger;

/** Plays a process that dies at a chosen step. A test calls {@link #step()} before and after everything that others can see. */
public final class Lifespan {
    private final AtomicInteger stepsLeft;

    public Lifespan(int steps) {
        stepsLeft = new AtomicInteger(steps);
    }

    /** Throws once the process is dead, and ever after. */
    public void step() {
        if (stepsLeft.getAndDecrement() <= 0) throw new IllegalStateException("The process is dead");
    }

    public boolean isOver() {
        return stepsLeft.get() < 0;
    }
}
