package dev.tablewalk.spi;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a second job away from a file or a folder, whether it runs in this process or in another. The lock is on a file of its own,
 * which nothing else opens, because closing any handle of a file drops the process's lock on it.
 */
public final class FileGuard implements Closeable {
    /** Another job has the lock. */
    public static final class Busy extends IllegalStateException {
        private static final long serialVersionUID = 1L;

        public Busy(Object guarded) {
            super("Another job is using " + guarded + ", so this one did not start");
        }
    }

    /** For the same reason, this process must not even open a lock file that it holds. Locks belong to the process, so this set does too. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FileGuard(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** The lock file lies beside what it guards. One that a killed job left behind is taken over. */
    public static FileGuard on(Path guarded) throws IOException {
        Path absolute = guarded.toAbsolutePath();
        Path file = requireNonNullElse(absolute.getParent(), absolute)
                .toRealPath()
                .resolve(absolute.getFileName() + ".tablewalk-lock");
        if (!HELD.add(file)) throw new Busy(guarded);
        try {
            return new FileGuard(file, lock(file, guarded));
        } catch (IOException | RuntimeException e) {
            HELD.remove(file);
            throw e;
        }
    }

    private static FileChannel lock(Path file, Path guarded) throws IOException {
        while (true) {
            Optional<Object> before = identity(file);
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            boolean held = false;
            try {
                if (channel.tryLock() == null) throw new Busy(guarded);
                // A job that ends removes the file, so this may be a lock on one that no longer has the name.
                held = before.isPresent() && before.equals(identity(file));
                if (held) return channel;
            } finally {
                if (!held) channel.close();
            }
        }
    }

    private static Optional<Object> identity(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(requireNonNullElse(attributes.fileKey(), attributes.creationTime()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        } finally {
            HELD.remove(file);
        }
    }
}
