package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.diff.Difference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A difference, as callers get it. */
record FoundDifference(Kind kind, EntityKey key, Optional<Entity> source, Optional<Entity> target)
        implements RowDifference {
    static Consumer<Difference> to(Consumer<RowDifference> consumer) {
        requireNonNull(consumer);
        return found -> consumer.accept(
                new FoundDifference(Kind.valueOf(found.kind().name()), found.key(), found.source(), found.target()));
    }

    @Override
    public List<String> properties() {
        if (kind != Kind.CHANGED) return List.of();
        Map<String, Object> one = source.orElseThrow().properties();
        Map<String, Object> two = target.orElseThrow().properties();
        return Stream.concat(one.keySet().stream(), two.keySet().stream())
                .distinct()
                .filter(name -> !Objects.deepEquals(one.get(name), two.get(name)))
                .toList();
    }
}
