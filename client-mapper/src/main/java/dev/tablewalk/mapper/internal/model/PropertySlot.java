package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.model.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One property, which older rows may have under a former name. */
record PropertySlot(List<String> names) implements ValueSlot {
    @Override
    public @Nullable Object find(Entity row) {
        Object value = row.find(names.get(0)).orElse(null);
        for (int i = 1; value == null && i < names.size(); i++) {
            value = row.find(names.get(i)).orElse(null);
        }
        return value;
    }

    @Override
    public void put(Entity.Builder row, Object stored) {
        row.set(names.get(0), stored);
    }

    @Override
    public boolean isTidy(Entity row) {
        return names.stream().skip(1).noneMatch(row::has);
    }
}
