package dev.tablewalk.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to recognise one attempt in its row later, even in another process. It holds hashes, and no value. The hashes are
 * stored in checkpoints, so the way they are made never changes.
 *
 * @param condition of the ETag that the write required
 * @param result of the row that it would leave
 * @param stamp its entry in the row's stamps, or null
 * @param changes one for each property that it changed; empty if that was not recorded
 * @param write null if another process made the attempt
 */
public record Receipt(
        long condition,
        long result,
        @Nullable String stamp,
        List<Integer> changes,
        @Nullable Write write) {
    static Receipt of(WritePlan plan) {
        Entity row = plan.row().entity();
        return new Receipt(version(row), content(row), plan.stamp(), List.of(), plan.row());
    }

    /** For a checkpoint. {@code stored} is the row that the plan was made from. */
    public static Receipt toStore(Entity stored, WritePlan plan) {
        Entity row = plan.row().entity();
        return new Receipt(version(row), content(row), plan.stamp(), changes(stored, row), null);
    }

    static long version(Entity row) {
        return hash(row.etag().orElse(""));
    }

    /** A sum, since the service may return the properties in another order. */
    static long content(Entity row) {
        long sum = 0;
        for (String name : row.names()) sum += hash(name, row.find(name).orElseThrow());
        return sum;
    }

    /** A property that comes, goes or changes its type is known by that alone, and any other by its new value. */
    public static List<Integer> changes(Entity before, Entity after) {
        List<Integer> changes = new ArrayList<>(2);
        after.forEach((name, value) -> {
            Object old = before.find(name).orElse(null);
            if (Objects.deepEquals(old, value) || name.equals(Stamps.PROPERTY)) return;
            changes.add((int)
                    (old != null && old.getClass() == value.getClass()
                            ? hash(name, value)
                            : hash(name + "/" + type(value))));
        });
        for (String name : before.names()) {
            if (!after.has(name)) changes.add((int) hash(name + "/"));
        }
        return changes;
    }

    private static long hash(String name, Object value) {
        long of = value instanceof byte[] bytes
                ? MurmurHash3.hash128x64(bytes)[0]
                : value instanceof Double number
                        ? Double.doubleToLongBits(number)
                        : value instanceof Instant time
                                ? time.getEpochSecond() * 10_000_000 + time.getNano() / 100
                                : hash(value.toString());
        return hash(name + "/" + type(value) + "/" + of);
    }

    private static EdmType type(Object value) {
        return EdmType.of(value).orElseThrow();
    }

    public static long hash(String text) {
        return MurmurHash3.hash128x64(text.getBytes(UTF_8))[0];
    }
}
