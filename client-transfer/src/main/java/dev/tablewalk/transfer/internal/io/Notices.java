package dev.tablewalk.transfer.internal.io;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Passes on each notice once, however many rows or passes over a file give cause for it. Thread-safe. */
public final class Notices {
    /** A file with a new name in each row must not fill the screen or the memory. */
    private static final int MOST = 200;

    private final BiConsumer<Reason, String> listener;
    private final Set<String> told = new HashSet<>();

    public Notices(BiConsumer<Reason, String> listener) {
        this.listener = listener;
    }

    public void tell(Reason reason, String message) {
        tell(reason, message, () -> message);
    }

    /** Only the first message on each subject is told. */
    public synchronized void tell(Reason reason, String subject, Supplier<String> message) {
        if (told.size() < MOST && told.add(reason + subject)) listener.accept(reason, message.get());
    }
}
