package dev.tablewalk.internal.filter;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.RowTest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What must hold for a query's rows, besides its ranges of keys. Immutable and thread-safe. */
public final class Conditions {
    /**
     * Rows that the service is to return besides those that meet the conditions, so that somebody can look at them.
     *
     * @param rows null for all of them
     * @param observer sees each row that is returned, and must pass it
     */
    public record Watch(@Nullable Filter rows, RowTest observer) {}

    private final @Nullable Watch watch;
    private final Dialect dialect;
    private final @Nullable Filter filter;
    private final List<RowTest> tests;
    private final Consumer<Entity> onRejected;

    /** The text for each amount of room, since a scan asks again for every range. */
    private final Map<Map.Entry<Integer, Boolean>, List<String>> sent = new ConcurrentHashMap<>();

    private final Map<Optional<String>, RowCheck> checks = new ConcurrentHashMap<>();
    private volatile @Nullable Parts parts;

    /**
     * The conditions, by what is done with them. Those that do nothing but list partitions are in neither list.
     *
     * @param typed those that can be checked on a row
     * @param raw those that hold raw text, and so go out whole
     * @param partitions the only ones in which they can all hold, or null if they name none
     */
    private record Parts(
            List<Filter> typed,
            List<Filter> raw,
            int rawComparisons,
            @Nullable NavigableSet<String> partitions) {}

    private Conditions(
            Dialect dialect,
            @Nullable Filter filter,
            List<RowTest> tests,
            Consumer<Entity> onRejected,
            @Nullable Watch watch) {
        this.watch = watch;
        this.tests = tests;
        this.dialect = dialect;
        this.filter = filter;
        this.onRejected = onRejected;
    }

    public static Conditions none(Dialect dialect) {
        return new Conditions(dialect, null, List.of(), row -> {}, null);
    }

    public Conditions and(Filter condition) {
        return new Conditions(dialect, filter == null ? condition : filter.and(condition), tests, onRejected, watch);
    }

    public Conditions and(RowTest test) {
        return new Conditions(
                dialect, filter, Stream.concat(tests.stream(), Stream.of(test)).toList(), onRejected, watch);
    }

    /** The listener hears of each row that the service returned and the check dropped. */
    public Conditions reportingTo(Consumer<Entity> listener) {
        return new Conditions(dialect, filter, tests, listener, watch);
    }

    public Conditions watching(Watch added) {
        return new Conditions(dialect, filter, tests, onRejected, added);
    }

    public boolean isEmpty() {
        return filter == null && tests.isEmpty();
    }

    /** The conditions as they were given, sorted. */
    public Collection<String> texts() {
        return conjuncts().map(Filter::toOData).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether they leave out any rows of the {@link #partitions()}. */
    public boolean testsRows() {
        return !tests.isEmpty() || !parts().typed.isEmpty() || hasRaw();
    }

    /** The only partitions in which they can hold, or null if they name none. */
    public @Nullable NavigableSet<String> partitions() {
        return parts().partitions;
    }

    public boolean hasRaw() {
        return !parts().raw.isEmpty();
    }

    /** How many comparisons are sent however little room there is. */
    public int rawComparisons() {
        return parts().rawComparisons;
    }

    /** The clauses to send, where the bounds on the keys leave room for this many comparisons. */
    public List<String> clauses(int room, boolean negatesAbsence) {
        return sent.computeIfAbsent(
                Map.entry(room, negatesAbsence),
                unused -> Stream.concat(
                                parts().raw.stream().map(Filter::toOData),
                                new ServiceFilter(dialect, negatesAbsence)
                                        .fit(typedToSend(), room - rawComparisons()).stream()
                                                .map(Clause::text))
                        .sorted()
                        .toList());
    }

    /** The check for a query with this $select, or with none. */
    public RowCheck check(@Nullable String select) {
        return checks.computeIfAbsent(
                Optional.ofNullable(select),
                unused -> new RowCheck(
                        Stream.of(
                                        Stream.ofNullable(watch).map(Watch::observer),
                                        Stream.ofNullable(partitions())
                                                .map(keys -> new RowTest(
                                                        row -> keys.contains(row.partitionKey()), Set.of())),
                                        parts().typed.stream().map(RowTest::of),
                                        tests.stream())
                                .flatMap(Function.identity())
                                .toList(),
                        select,
                        onRejected));
    }

    private List<Filter> typedToSend() {
        List<Filter> typed = parts().typed;
        if (watch == null || typed.isEmpty()) return typed;
        Filter watched = watch.rows;
        return watched == null
                ? List.of()
                : List.of(typed.stream().reduce(Filter::and).orElseThrow().or(watched));
    }

    private Stream<Filter> conjuncts() {
        return filter == null ? Stream.empty() : filter.conjuncts().stream().distinct();
    }

    private Parts parts() {
        Parts known = parts;
        if (known != null) return known;
        List<Filter> raw =
                conjuncts().filter(Conditions::holdsRaw).map(this::ofOwnTypes).toList();
        List<Filter> typed = new ArrayList<>();
        List<PartitionList> lists = new ArrayList<>();
        conjuncts().forEach(part -> {
            PartitionList list = part.fold(PartitionList.OF);
            lists.add(list);
            if (!list.takesAllRows() && !holdsRaw(part)) typed.add(part);
        });
        known = new Parts(
                typed,
                raw,
                raw.stream().mapToInt(Filter::comparisonCount).sum(),
                PartitionList.OF.and(lists).keys());
        parts = known;
        return known;
    }

    /** No row can be checked against this condition, so its typed comparisons must not match values of other types. */
    private Filter ofOwnTypes(Filter condition) {
        return condition.mapComparisons(comparison -> {
            if (dialect == Dialect.COSMOS && comparison.property().equals("Timestamp")) {
                throw new IllegalArgumentException(
                        "Cosmos DB cannot filter on Timestamp, and the client cannot check it inside an or or a not with a raw filter; use Filter.parse");
            }
            Clause certain = new ComparisonClauses(comparison).atMost();
            if (certain == null) {
                throw new IllegalArgumentException("The client cannot check " + comparison
                        + " inside an or or a not with a raw filter; use Filter.parse");
            }
            return certain.cost() == 1 ? comparison : Filter.raw(certain.text());
        });
    }

    private static boolean holdsRaw(Filter filter) {
        return !filter.leaves().stream().allMatch(Filter.Comparison.class::isInstance);
    }
}
