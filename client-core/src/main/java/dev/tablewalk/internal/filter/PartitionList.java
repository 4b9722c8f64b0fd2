package dev.tablewalk.internal.filter;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.Filter;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The only partitions in which a filter can match.
 *
 * @param keys null if it does not name them
 * @param takesAllRows whether it matches every row of those
 */
record PartitionList(@Nullable NavigableSet<String> keys, boolean takesAllRows) {
    private static final PartitionList UNLISTED = new PartitionList(null, false);

    static final Filter.Fold<PartitionList> OF = new Filter.Fold<>() {
        @Override
        public PartitionList comparison(Filter.Comparison test) {
            if (!test.property().equals("PartitionKey")
                    || test.operator() != Filter.Operator.EQ
                    || !(test.value() instanceof String key)) {
                return UNLISTED;
            }
            // No row has such a key, and it would not fit into a cursor.
            boolean legal = key.length() <= ServiceLimits.MAX_KEY_LENGTH
                    && key.chars().noneMatch(ServiceLimits::isForbiddenInKeys);
            return new PartitionList(new TreeSet<>(legal ? List.of(key) : List.of()), true);
        }

        @Override
        public PartitionList and(List<PartitionList> parts) {
            NavigableSet<String> common = null;
            for (PartitionList part : parts) {
                if (part.keys == null) continue;
                if (common == null) common = new TreeSet<>(part.keys);
                common.retainAll(part.keys);
            }
            return new PartitionList(common, parts.stream().allMatch(PartitionList::takesAllRows));
        }

        @Override
        public PartitionList or(List<PartitionList> parts) {
            NavigableSet<String> all = new TreeSet<>();
            for (PartitionList part : parts) {
                if (part.keys == null) return UNLISTED;
                all.addAll(part.keys);
            }
            return new PartitionList(all, parts.stream().allMatch(PartitionList::takesAllRows));
        }

        @Override
        public PartitionList not(PartitionList inner) {
            return UNLISTED;
        }

        @Override
        public PartitionList raw(Filter raw) {
            return UNLISTED;
        }
    };
}
