package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a job keeps its state, and what it does if that says that it is complete. Immutable.
 *
 * @param store null if it keeps none
 * @param path null unless that is a file
 */
public record Resuming(@Nullable Checkpoint store, @Nullable Path path, boolean rerun, boolean skipIfComplete) {
    public static final Resuming NEVER = new Resuming(null, null, false, false);

    public Resuming {
        if (rerun && skipIfComplete) {
            throw new IllegalArgumentException(
                    "A job that is complete is either skipped or run again, so choose one of the two");
        }
    }

    public Resuming from(Path changed, boolean again) {
        return new Resuming(Checkpoint.file(changed), changed, again, skipIfComplete);
    }

    public Resuming from(Checkpoint changed, boolean again) {
        return new Resuming(requireNonNull(changed), null, again, skipIfComplete);
    }

    public Resuming skipping() {
        return new Resuming(store, path, rerun, true);
    }

    public void requireApartFrom(Path other, String role) {
        if (path != null
                && path.toAbsolutePath()
                        .normalize()
                        .equals(other.toAbsolutePath().normalize())) {
            throw new IllegalArgumentException("The checkpoint must be another file than the " + role);
        }
    }
}
