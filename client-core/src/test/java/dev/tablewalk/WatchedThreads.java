package dev.tablewalk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells a simulation whether all of its threads are waiting. */
final class WatchedThreads {
    private static final Path OWN_THREAD = Path.of("/proc/thread-self");
    private static final boolean ON_LINUX = Files.exists(OWN_THREAD);
    private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();

    /** Each thread, with the file in which Linux gives its state. */
    private final Map<Thread, Path> threads = new ConcurrentHashMap<>();

    void addCurrent() {
        threads.computeIfAbsent(Thread.currentThread(), thread -> ownStateFile());
    }

    /** Quick, but a thread that was woken looks asleep to the JVM until it gets a core. */
    boolean lookAsleep() {
        threads.keySet().removeIf(thread -> !thread.isAlive());
        return threads.keySet().stream()
                .map(Thread::getState)
                .noneMatch(state -> state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED);
    }

    /** Asks Linux, which knows at once that a thread was woken. Other systems have only the JVM's word. */
    boolean areAsleep() {
        if (!ON_LINUX) return lookAsleep();
        // The threads are read one by one, so the answer holds only if none of them ran meanwhile.
        long before = cpuTime();
        return threads.values().stream().allMatch(WatchedThreads::isAsleep) && lookAsleep() && cpuTime() == before;
    }

    private long cpuTime() {
        return threads.keySet().stream()
                .mapToLong(thread -> JVM.getThreadCpuTime(thread.getId()))
                .sum();
    }

    private static boolean isAsleep(Path stateFile) {
        try {
            // The state is the letter after the thread's name, which stands in parentheses.
            String line = Files.readString(stateFile);
            return line.charAt(line.lastIndexOf(')') + 2) == 'S';
        } catch (IOException e) {
            // The thread has just ended, and the next look will drop it.
            return false;
        }
    }

    private static Path ownStateFile() {
        try {
            return ON_LINUX ? OWN_THREAD.toRealPath().resolve("stat") : OWN_THREAD;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
