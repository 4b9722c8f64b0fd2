package dev.tablewalk;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a scan keeps its place between runs. The state is one line of ASCII. It holds keys and hashes, and no value or secret.
 * It takes a few kilobytes, but up to a few megabytes for an {@code updateAll}, which saves many times a second.
 * Implement this to keep it in a database, or together with state of your own.
 */
public interface Checkpoint {
    /** A file, replaced atomically and synced to disk on each save. A second run is refused while another uses it. */
    static Checkpoint file(Path path) {
        return new FileCheckpoint(path);
    }

    /** The last state saved, or empty before the first. */
    Optional<String> load();

    /** Replaces the state, wholly or not at all. */
    void save(String state);
}
