package dev.tablewalk;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Tells a simulation whether all of its threads are waiting. A thread that was woken still looks asleep to the JVM until it gets a
 * core, so this also asks whatever each thread is waiting for.
 */
final class WatchedThreads {
    private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();

    // The build opens these packages to the tests.
    private static final Field STATE = field(AbstractQueuedSynchronizer.class, "state");
    private static final Field FIRST_WAITER = field(AbstractQueuedSynchronizer.ConditionObject.class, "firstWaiter");
    private static final Field NEXT_WAITER = field(FIRST_WAITER.getType(), "nextWaiter");
    private static final Field WAITER = field(FIRST_WAITER.getType().getSuperclass(), "waiter");

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

    void addCurrent() {
        threads.add(Thread.currentThread());
    }

    boolean areAsleep() {
        threads.removeIf(thread -> !thread.isAlive());
        if (!threads.stream().allMatch(WatchedThreads::looksAsleep)) return false;
        // The threads are asked one by one, so the answer holds only if none of them ran meanwhile.
        long before = waits();
        return threads.stream().allMatch(thread -> !wasWoken(thread))
                && threads.stream().allMatch(WatchedThreads::looksAsleep)
                && waits() == before;
    }

    private long waits() {
        long[] ids = threads.stream().mapToLong(Thread::getId).toArray();
        return Stream.of(JVM.getThreadInfo(ids, 0))
                .mapToLong(info -> info == null ? -1 : info.getWaitedCount())
                .sum();
    }

    private static boolean looksAsleep(Thread thread) {
        return thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.TIMED_WAITING;
    }

    private static boolean wasWoken(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        if (blocker == null) return false;
        try {
            Class<?> owner = blocker.getClass().getEnclosingClass();
            // A thread that cannot be interrupted in its wait clears the flag as soon as it runs.
            if (thread.isInterrupted()) return true;

            if (owner == CompletableFuture.class) {
                return field(blocker.getClass(), "thread").get(blocker) == null;
            }
            // This comes second, since the waiters of a CompletableFuture are futures too, and are never done.
            if (blocker instanceof Future<?> task) return task.isDone();
            if (blocker instanceof AbstractQueuedSynchronizer) {
                return owner == Semaphore.class ? STATE.getInt(blocker) > 0 : STATE.getInt(blocker) == 0;
            }
            if (!(blocker instanceof AbstractQueuedSynchronizer.ConditionObject)) return false;
            for (Object node = FIRST_WAITER.get(blocker); node != null; node = NEXT_WAITER.get(node)) {
                if (WAITER.get(node) == thread) return false;
            }
            return true;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field field(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("The simulation needs the concurrency classes of JDK 17 or later", e);
        }
    }
}
