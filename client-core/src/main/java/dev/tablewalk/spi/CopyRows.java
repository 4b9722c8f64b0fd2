package dev.tablewalk.spi;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copies that a mapped class keeps of its rows, and the writes that keep them in step. A copy has the properties of its original, under the
 * row key {@code ~copy!name!parts!original row key}. The original lists its copies. This is stored data; docs/stored-formats.md specifies it.
 */
public final class CopyRows {
    /** Late in ASCII, so partitions list their originals first; and {@code Keys.text()} never writes it. */
    public static final String MARKER = "~copy";

    public static final String PROPERTY = "TablewalkCopies";
    static final String PREFIX = MARKER + "!";
    public static final KeyRange KEYS = KeyRange.prefix(PREFIX);

    /** Forbidden in keys, so it can part them. */
    private static final String SEPARATOR = "/";

    /**
     * One item of a row's list.
     *
     * @param recipe null if the list is older than recipes
     * @param rowKey null if the row has no value to be copied under
     */
    public record Copy(
            @Nullable CopyRecipe recipe, @Nullable String rowKey) {
        public String name() {
            return recipe != null ? recipe.name() : requireNonNull(rowKey).split("!", 3)[1];
        }
    }

    private CopyRows() {}

    public static boolean isCopy(String rowKey) {
        return rowKey.startsWith(PREFIX);
    }

    public static Filter originalsOnly() {
        return Filter.lt("RowKey", PREFIX).or(Filter.ge("RowKey", KEYS.upper().orElseThrow()));
    }

    /** What a row lists. Nothing but a copy of that row is ever written or deleted on its word. */
    public static List<Copy> listedIn(@Nullable Entity row) {
        if (row == null || !row.has(PROPERTY) || !(row.find(PROPERTY).orElseThrow() instanceof String list)) {
            return List.of();
        }
        List<Copy> copies = new ArrayList<>();
        for (String item : list.split(SEPARATOR, -1)) {
            CopyRecipe recipe = CopyRecipe.parse(item);
            if (recipe != null) copies.add(new Copy(recipe, null));
            if (!isCopy(item) || !item.endsWith("!" + row.rowKey())) continue;
            boolean described = !copies.isEmpty() && copies.get(copies.size() - 1).rowKey == null;
            copies.add(new Copy(described ? copies.remove(copies.size() - 1).recipe : null, item));
        }
        return copies;
    }

    public static List<String> keysOf(List<Copy> copies) {
        return copies.stream()
                .flatMap(copy -> Stream.ofNullable(copy.rowKey))
                .distinct()
                .toList();
    }

    /** The row with this list. Keys without a recipe come first, so that none is taken for that of the recipe before it. */
    private static Entity listing(Entity row, List<Copy> copies) {
        if (copies.equals(listedIn(row))) return row;
        String list = copies.stream()
                .sorted(Comparator.comparing(copy -> Objects.toString(copy.recipe, "")))
                .flatMap(copy -> Stream.concat(Stream.ofNullable(copy.recipe), Stream.ofNullable(copy.rowKey)))
                .map(Object::toString)
                .collect(Collectors.joining(SEPARATOR));
        return row.toBuilder().set(PROPERTY, list.isEmpty() ? null : list).build();
    }

    public static Entity copy(Entity original, String rowKey) {
        return original.toBuilder()
                .key(original.partitionKey(), rowKey)
                .remove(PROPERTY)
                .remove(Stamps.PROPERTY)
                .etag(null)
                .build();
    }

    /** The write of a whole row, and then the writes that leave it with just these copies. */
    public static List<Write> writing(Write.Kind kind, Entity row, @Nullable Entity stored, List<Copy> copies) {
        if (copies.isEmpty() && (stored == null || !stored.has(PROPERTY))) return List.of(Write.of(kind, row));
        List<String> keys = keysOf(copies);
        List<Write> writes = new ArrayList<>(List.of(Write.of(kind, listing(row, copies))));
        if (stored != null) writes.addAll(deletes(stored, keys));
        for (String key : keys) writes.add(Write.upsert(copy(row, key)));
        return writes;
    }

    /** The delete of a row, and then those of its copies. */
    public static List<Write> deleting(Entity stored) {
        return stored.has(PROPERTY)
                ? Stream.concat(Stream.of(Write.delete(stored)), deletes(stored, List.of()).stream())
                        .toList()
                : List.of(Write.delete(stored));
    }

    private static List<Write> deletes(Entity stored, List<String> kept) {
        return keysOf(listedIn(stored)).stream()
                .filter(key -> !kept.contains(key))
                .map(key -> Write.deleteAnyVersion(stored.partitionKey(), key))
                .toList();
    }

    /** What becomes of a row's copies when a writer that has no class changes the row, or gives it new keys. */
    public static List<Copy> carriedOver(Entity before, Entity after) {
        return before.has(PROPERTY)
                ? listedIn(before).stream()
                        .map(copy -> carriedOver(copy, before, after))
                        .toList()
                : List.of();
    }

    /**
     * The same for one copy.
     *
     * @throws EntityDataException if its new key cannot be worked out
     */
    public static Copy carriedOver(Copy copy, Entity before, Entity after) {
        CopyRecipe recipe = copy.recipe;
        String obstacle = recipe == null
                ? "The row does not say how that is keyed. Run indexes().build() once, through the class that declares the copy"
                : "Only the class that declares it can make its key. Write through that class, or give the copy up with indexes().drop("
                        + Text.quote(copy.name()) + ")";
        if (recipe != null && !recipe.needsItsClass()) {
            try {
                return new Copy(recipe, recipe.keyFor(after));
            } catch (IllegalArgumentException e) {
                obstacle = "Its key cannot hold the new value: " + e.getMessage();
            }
        }
        List<String> inputs = recipe != null
                ? recipe.columns()
                : Stream.concat(Stream.of("PartitionKey", "RowKey"), before.names().stream())
                        .filter(name -> !name.equals(PROPERTY) && !name.equals(Stamps.PROPERTY))
                        .toList();
        for (String input : inputs) {
            if (!Objects.deepEquals(valueOf(input, before), valueOf(input, after))) {
                throw new EntityDataException(
                        before.key(),
                        input,
                        "Cannot change the " + Text.printable(input, 255) + " of row " + before.key()
                                + " and keep its copy " + Text.printable(copy.name(), 255) + " in step. " + obstacle,
                        null);
            }
        }
        String key = copy.rowKey;
        return key == null
                ? copy
                : new Copy(
                        recipe, key.substring(0, key.length() - before.rowKey().length()) + after.rowKey());
    }

    private static @Nullable Object valueOf(String name, Entity row) {
        return switch (name) {
            case "PartitionKey" -> row.partitionKey();
            case "RowKey" -> row.rowKey();
            default -> row.find(name).orElse(null);
        };
    }

    /** The rows that a copy may belong to. Its key does not show where its parts end, since the original's key may hold the same separator. */
    private static List<EntityKey> possibleOriginals(EntityKey copy) {
        String key = copy.rowKey();
        List<EntityKey> keys = new ArrayList<>();
        for (int end = key.indexOf('!', PREFIX.length()); end >= 0 && (end = key.indexOf('!', end + 1)) >= 0; ) {
            keys.add(new EntityKey(copy.partitionKey(), key.substring(end + 1)));
        }
        return keys;
    }

    /**
     * The copies that no row lists. Whoever lists one anew also rewrites it, so each is safe to delete on its ETag.
     *
     * @param reader gives those of some rows that exist
     */
    public static List<Entity> orphansAmong(
            List<Entity> copies, Function<List<EntityKey>, Map<EntityKey, Entity>> reader) {
        Map<EntityKey, Entity> rows = reader.apply(copies.stream()
                .flatMap(copy -> possibleOriginals(copy.key()).stream())
                .toList());
        return copies.stream()
                .filter(copy -> possibleOriginals(copy.key()).stream()
                        .noneMatch(key -> keysOf(listedIn(rows.get(key))).contains(copy.rowKey())))
                .toList();
    }
}
