package dev.tablewalk.spi;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Renames that survive another program's glance at a file. */
public final class Renames {
    private static final int ATTEMPTS = 30;
    private static final Duration PAUSE = Duration.ofMillis(100);

    private Renames() {}

    /** Renames in one step. Windows refuses that while a virus scanner or an indexer has the file open, so a refusal is tried again for three seconds. */
    public static void atomically(Path from, Path to) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException e) {
                boolean mayPass = e instanceof AccessDeniedException || e.getClass() == FileSystemException.class;
                if (!mayPass || attempt == ATTEMPTS || Thread.currentThread().isInterrupted()) throw e;
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
