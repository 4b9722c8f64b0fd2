package dev.tablewalk.mapper;

import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Filter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * One version of a class, put together from a set of features. It uses only what release 1.1.0 has, and speaks only in the JDK's types, so that it can also
 * run in a class loader of that release.
 */
public final class ClassVersion implements BiFunction<String, Map<String, Object>, Object> {
    record Item(Map<String, Object> values) {
        Item with(Map<String, Object> changes) {
            Map<String, Object> all = new HashMap<>(values);
            all.putAll(changes);
            return new Item(all);
        }
    }

    private final Set<String> features;
    private final Map<String, Attribute<Item, ?>> fields = new LinkedHashMap<>();
    private final MappedTable<Item> items;

    public ClassVersion(String connectionString, String table, Set<String> features) {
        this.features = features;
        add("p", String.class, field -> field.partitionKey(Keys.text()));
        add("id", String.class, field -> field.rowKey(Keys.text()));
        add("etag", String.class, Attribute::etag);
        add("owner", String.class, field -> has("byOwner") ? field.copyKey("byOwner", Keys.text()) : field);
        add(
                "note",
                String.class,
                field -> has("renamed") ? field.storedAs("Comment").formerly("Note") : field);
        add("body", String.class, field -> has("large") ? field.large() : field);
        if (has("wide")) {
            add("rank", Long.class, field -> has("byRank") ? field.copyKey("byRank", Keys.int64()) : field);
        } else {
            add("rank", Integer.class, field -> has("byRank") ? field.copyKey("byRank", Keys.int32()) : field);
        }
        if (has("extra")) add("extra", String.class, field -> field);
        if (has("open")) add("others", Map.class, field -> field);

        EntitySchema.Builder<Item> schema = EntitySchema.builder(Item.class);
        fields.values().forEach(schema::add);
        if (has("stamped")) schema.stamped();
        if (has("kind") && has("takesUnmarked")) schema.kind("Kind", "item", Kind.Unmarked.OWN);
        if (has("kind") && !has("takesUnmarked")) schema.kind("Kind", "item");
        items = MappedTable.of(
                TableService.fromConnectionString(connectionString).table(table), schema.build(row -> {
                    Map<String, Object> values = new HashMap<>();
                    fields.forEach((name, field) -> values.put(name, row.get(field)));
                    return new Item(values);
                }));
    }

    private boolean has(String feature) {
        return features.contains(feature);
    }

    private <V> void add(String name, Class<V> type, UnaryOperator<Attribute<Item, V>> settings) {
        fields.put(
                name, settings.apply(Attribute.of(name, type, item -> type.cast(fitted(name, item.values.get(name))))));
    }

    /** The model's numbers are longs. */
    private Object fitted(String name, Object value) {
        return name.equals("rank") && value instanceof Long number && !has("wide")
                ? (Object) Math.toIntExact(number)
                : value;
    }

    /** Carries out one operation. The map has the keys, and the fields that it sets or looks for. */
    @Override
    @SuppressWarnings("unchecked")
    public Object apply(String operation, Map<String, Object> given) {
        Item item = new Item(given);
        Object id = given.get("id");
        switch (operation) {
            case "start" -> items.createIfMissing();
            case "build" -> items.indexes().build();
            case "insert" -> items.insert(item);
            case "upsert" -> items.upsert(item);
            case "upsertMerge" -> items.upsertMerge(item);
            case "bulk" -> {
                List<RuntimeException> failures = new ArrayList<>();
                try (MappedBulkWriter<Item> out = items.bulkWriter((object, cause) -> failures.add(cause))) {
                    out.upsert(item);
                }
                if (!failures.isEmpty()) throw failures.get(0);
            }
            case "update" -> items.update("p", id, old -> old.with(given));
            case "updateAll" ->
                items.updateAll(items.query().where(Filter.eq("id", id)).scan(), old -> old.with(given));
            case "replace" -> items.replace(items.get("p", id).orElseThrow().with(given));
            case "patch" -> {
                Patch<Item> patch = items.patch("p", id);
                for (String name : given.keySet()) {
                    Field<Item, Object> field =
                            (Field<Item, Object>) fields.get(name).field();
                    if (!name.equals("p") && !name.equals("id")) patch = patch.set(field, given.get(name));
                }
                patch.run();
            }
            case "delete" -> items.delete(items.get("p", id).orElseThrow());
            case "deleteIfExists" -> items.deleteIfExists("p", id);
            case "count" -> {
                return items.query().count();
            }
            default -> {
                return query(operation, given).map(found -> found.values).stream()
                        .toList();
            }
        }
        return "done";
    }

    private Query<Item> query(String operation, Map<String, Object> given) {
        Query<Item> all = items.query();
        for (Map.Entry<String, Object> wanted : given.entrySet()) {
            if (operation.startsWith("by")) {
                return items.partition("p")
                        .by(operation)
                        .with(wanted.getValue())
                        .query();
            }
            all = all.where(Filter.eq(wanted.getKey(), wanted.getValue()));
        }
        return all;
    }
}
