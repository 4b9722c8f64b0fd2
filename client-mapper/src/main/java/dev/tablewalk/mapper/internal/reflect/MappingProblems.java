package dev.tablewalk.mapper.internal.reflect;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Collects what is wrong with a class, so that one message can tell it all. */
public final class MappingProblems {
    private final Set<String> found = new LinkedHashSet<>();

    public void add(String where, String problem) {
        found.add(where + ": " + problem);
    }

    /** Runs a step, and notes its complaint instead of throwing it. */
    public void check(String where, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException | UnsupportedOperationException | DateTimeException e) {
            add(where, String.valueOf(e.getMessage()));
        }
    }

    /** The same for a step with a result. The stand-in only lets the checking go on: a schema with problems is never used. */
    public <T> T get(String where, Supplier<T> step, T standIn) {
        List<T> result = new ArrayList<>();
        check(where, () -> result.add(step.get()));
        return result.isEmpty() ? standIn : result.get(0);
    }

    public void throwIfAny(Class<?> type) {
        if (!found.isEmpty()) {
            throw new IllegalArgumentException(
                    "Cannot map " + type.getName() + ":\n  - " + String.join("\n  - ", found));
        }
    }
}
