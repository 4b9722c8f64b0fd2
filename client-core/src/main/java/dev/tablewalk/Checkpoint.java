package dev.tablewalk;

import dev.tablewalk.spi.HeldCheckpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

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

    /**
     * Rows of this table, which is created if it is missing, so that a job can resume on another machine. A finished checkpoint is the record that the job of this name
     * has run. The table may hold any number of checkpoints, but must not be the one that the job works on.
     *
     * <p>A second run of the name is refused while the first is alive. After a run has died, the next waits 30 seconds to be sure of that. A run that was only paused meanwhile
     * sends nothing more.
     */
    static Checkpoint inTable(Table table, String name) {
        return new TableCheckpoint(table, name, TableCheckpoint.LEASE);
    }

    /**
     * For Tablewalk's own modules: takes the checkpoint for one run.
     *
     * @param job the table that the run works on
     * @param onWait hears why it takes a while
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    default HeldCheckpoint hold(URI job, Consumer<String> onWait) {
        return new HeldCheckpoint() {
            @Override
            public Optional<String> load() {
                return Checkpoint.this.load();
            }

            @Override
            public void save(String state) {
                Checkpoint.this.save(state);
            }

            @Override
            public boolean isExclusive() {
                return false;
            }
        };
    }

    /** The last state saved, or empty before the first. */
    Optional<String> load();

    /** Replaces the state, wholly or not at all. */
    void save(String state);
}
