package dev.tablewalk.internal.concurrent;

import java.util.concurrent.locks.ReentrantLock;

/** A lock that can run an action while it is held. */
public final class ActionLock extends ReentrantLock {
    private static final long serialVersionUID = 1L;

    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }
}
