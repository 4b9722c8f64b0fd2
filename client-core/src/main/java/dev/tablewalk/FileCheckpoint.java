package dev.tablewalk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.HeldCheckpoint;
import dev.tablewalk.spi.Renames;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A checkpoint in a file. */
record FileCheckpoint(Path path) implements Checkpoint {
    private static final int MAX_BYTES = 64 * 1024 * 1024;

    @Override
    public Optional<String> load() {
        try (InputStream in = Files.newInputStream(path)) {
            // Anything longer is cut here, and then refused as damaged.
            return Optional.of(new String(in.readNBytes(MAX_BYTES), UTF_8).strip());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the checkpoint " + path + ": " + e, e);
        }
    }

    @Override
    public void save(String state) {
        Path draft = path.resolveSibling(path.getFileName() + ".tmp");
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                out.write((state + "\n").getBytes(UTF_8));
                out.getFD().sync();
            }
            Renames.atomically(draft, path);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot save the checkpoint " + path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public HeldCheckpoint hold(URI job, Consumer<String> onWait) {
        try {
            return new Locked(this, FileGuard.on(path));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot save the checkpoint " + path + ": " + e, e);
        }
    }

    private record Locked(FileCheckpoint file, FileGuard guard) implements HeldCheckpoint {
        @Override
        public Optional<String> load() {
            return file.load();
        }

        @Override
        public void save(String state) {
            file.save(state);
        }

        @Override
        public void close() {
            try {
                guard.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
