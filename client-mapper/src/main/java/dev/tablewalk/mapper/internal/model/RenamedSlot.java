package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Texts;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A value under its name and its former ones, so that versions of a class from before and after the change can run side by side. A further property
 * holds a hash of the value that they all had. So one that differs from it is an edit by a version that knows only that name. This is stored
 * data; docs/stored-formats.md specifies it.
 *
 * @param valueNames the present name first
 */
public record RenamedSlot(List<String> valueNames) implements ValueSlot {
    private static final String MARK = "TablewalkRenamed_";

    static boolean isMark(String property) {
        return property.startsWith(MARK);
    }

    private String markName() {
        return MARK + valueNames.get(0);
    }

    @Override
    public List<String> names() {
        return Stream.concat(valueNames.stream(), Stream.of(markName())).toList();
    }

    /** A name that is absent is no edit, since release 1.1.0 removes former names. In a row without a hash, the newest name is right. */
    @Override
    public @Nullable Object find(Entity row) {
        List<Object> values =
                valueNames.stream().flatMap(name -> row.find(name).stream()).toList();
        if (values.isEmpty()) return null;
        if (values.stream().allMatch(value -> Objects.deepEquals(value, values.get(0)))
                || !(row.find(markName()).orElse(null) instanceof String mark)) {
            return values.get(0);
        }
        return values.stream()
                .filter(value -> !mark.startsWith(hash(value)))
                .findFirst()
                .orElse(values.get(0));
    }

    @Override
    public void put(Entity.Builder row, Object stored) {
        valueNames.forEach(name -> row.set(name, stored));
        row.set(markName(), mark(stored));
    }

    @Override
    public boolean isTidy(Entity row) {
        Object value = find(row);
        return value != null
                && valueNames.stream()
                        .allMatch(name -> Objects.deepEquals(row.find(name).orElse(null), value))
                && mark(value).equals(row.find(markName()).orElse(null));
    }

    private String mark(Object value) {
        return hash(value) + " " + String.join(" ", valueNames.subList(1, valueNames.size()));
    }

    private static String hash(Object value) {
        String text = value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : value instanceof Double number
                        ? Long.toString(Double.doubleToLongBits(number + 0.0))
                        : (value instanceof Instant time ? Texts.cutTime(time) : value).toString();
        return DigestUtils.sha256Hex(EdmType.of(value).orElseThrow() + " " + text)
                .substring(0, 16);
    }

    /** Where a write removes a value under one of its names, this removes it under the others, which the writer's class may not know. If it does know one of those and keeps it, the names have parted ways, and only the hash goes. */
    public static Entity removingAlike(Entity stored, Entity row, Predicate<String> mapped) {
        Entity result = row;
        for (String name : row.names()) {
            if (!isMark(name) || !(row.find(name).orElseThrow() instanceof String mark)) continue;
            RenamedSlot slot = new RenamedSlot(Stream.concat(
                            Stream.of(name.substring(MARK.length())),
                            Stream.of(mark.split(" ")).skip(1))
                    .toList());
            if (slot.valueNames.stream().anyMatch(each -> stored.has(each) && !row.has(each))) {
                Entity.Builder cleared = result.toBuilder();
                if (slot.valueNames.stream().noneMatch(mapped.and(row::has))) slot.clear(cleared);
                cleared.remove(name);
                result = cleared.build();
            }
        }
        return result;
    }
}
