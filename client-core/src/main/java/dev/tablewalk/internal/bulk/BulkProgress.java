package dev.tablewalk.internal.bulk;

import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import java.util.Optional;

/** How far a bulk writer has come. The public {@code BulkWriter.Progress} describes each figure. */
public record BulkProgress(long written, long failed, long pending, Optional<Waiting> waiting, Pace pace) {}
