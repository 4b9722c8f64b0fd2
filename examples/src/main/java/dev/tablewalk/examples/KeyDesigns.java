package dev.tablewalk.examples;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.HashBuckets;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.keys.Pair;
import dev.tablewalk.keys.TimeBuckets;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.time.Instant;
import java.time.YearMonth;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One stream of events under three key designs, and the plan that each question then gets. Sends nothing. */
public final class KeyDesigns {
    private KeyDesigns() {}

    // snippet: designs
    record ByMonth(
            @PartitionKey YearMonth month,
            @RowKey(order = 1) Instant at,
            @RowKey(order = 2) UUID id,
            String department) {}

    record ByDepartment(
            @PartitionKey String department,
            @RowKey(order = 1, descending = true) Instant at,
            @RowKey(order = 2) UUID id) {}
    // end

    static Map<String, Query<?>> questions(Table table, Instant from, Instant to) {
        Map<String, Query<?>> questions = new LinkedHashMap<>();
        MappedTable<ByMonth> months = MappedTable.of(table, ByMonth.class);
        MappedTable<ByDepartment> departments = MappedTable.of(table, ByDepartment.class);
        List<YearMonth> period = TimeBuckets.MONTHS.covering(from, to).stream()
                .map(YearMonth::parse)
                .toList();
        List<String> all = List.of("sales", "support");

        questions.put(
                "By month: a period, all departments",
                months.mergePartitions(period).rowKeyBetween(from, to));
        questions.put("By month: one department, all time", months.query().where(Filter.eq("department", "sales")));
        questions.put(
                "By department: one department's newest 50",
                departments.partition("sales").query().limit(50));
        questions.put(
                "By department: a period, all departments",
                departments.mergePartitions(all).rowKeyBetween(from, to));
        questions.put(
                "By department: the same, departments unknown",
                departments.query().where(Filter.between("at", from, to)));
        questions.put(
                "By department: one event",
                departments.partition("sales").with(from, new UUID(0, 0)).query());
        questions.put("Hashed: newest 50", newest(table));
        return questions;
    }

    // snippet: buckets
    static final HashBuckets BUCKETS = HashBuckets.of(16);
    static final Pair.Codec<Instant, UUID> ROW_KEY = Keys.tuple(Keys.reverseTicks(), Keys.uuid());

    static void append(Table table, Instant at, UUID id) {
        table.insert(Entity.builder(BUCKETS.partition("sales", id.toString()), ROW_KEY.encode(at, id))
                .build());
    }

    static Query<Entity> newest(Table table) {
        return table.query().mergePartitions(BUCKETS.partitions("sales")).limit(50);
    }
    // end
}
