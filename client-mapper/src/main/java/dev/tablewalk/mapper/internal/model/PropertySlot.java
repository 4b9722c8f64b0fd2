package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.model.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One property. */
record PropertySlot(String name) implements ValueSlot {
    @Override
    public List<String> names() {
        return List.of(name);
    }

    @Override
    public @Nullable Object find(Entity row) {
        return row.find(name).orElse(null);
    }

    @Override
    public void put(Entity.Builder row, Object stored) {
        row.set(name, stored);
    }

    @Override
    public boolean isTidy(Entity row) {
        return true;
    }
}
