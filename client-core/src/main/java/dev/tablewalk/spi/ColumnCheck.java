package dev.tablewalk.spi;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the slips in a destructive job's columns, from the rows that it is shown. Each column that the job counts on needs one
 * witness: a row that has it, with a type that the job's literal can meet. It does no I/O. Thread-safe.
 */
public final class ColumnCheck {
    /** Enough for a hint, however many different names the rows have. */
    private static final int MOST_NAMES = 2000;

    /**
     * @param literal what it is compared with, or null if any type will do
     * @param renamed its new name, which shows that the job has run before; or null
     */
    private record Expected(
            String column,
            @Nullable Object literal,
            @Nullable String renamed) {}

    private final Set<String> allowed;
    private final Map<String, Expected> open = new LinkedHashMap<>();

    /** The columns that the job may add, and that no row has had so far. */
    private final Set<String> added = new HashSet<>();

    /** The columns that the job takes away, which are no rival spelling of one that it adds. */
    private final Set<String> removed = new HashSet<>();

    private final Map<String, EdmType> seen = new TreeMap<>(
            Map.of("PartitionKey", EdmType.STRING, "RowKey", EdmType.STRING, "Timestamp", EdmType.DATE_TIME));
    /** The renames that seem to have been done before. A later row may still show that the old name is misspelt. */
    private final Set<Expected> presumed = new HashSet<>();

    private boolean anyRow;

    /** The columns in {@code allowed} are never doubted. */
    public ColumnCheck(Set<String> allowed) {
        this.allowed = allowed;
    }

    /** Throws if the filter has a prefix that every text starts with, as an unset variable gives. */
    public void requireNoEmptyPrefix(Filter filter) {
        filter.fold(new Filter.Fold<List<String>>() {
                    @Override
                    public List<String> comparison(Filter.Comparison test) {
                        boolean empty = test.operator() == Filter.Operator.GE
                                && test.value().equals("");
                        return empty && !allowed.contains(test.property()) ? List.of(test.property()) : List.of();
                    }

                    @Override
                    public List<String> and(List<List<String>> parts) {
                        return parts.stream().flatMap(List::stream).toList();
                    }

                    @Override
                    public List<String> or(List<List<String>> parts) {
                        return and(parts);
                    }

                    /** This is how a filter asks for the rows that lack a text. */
                    @Override
                    public List<String> not(List<String> inner) {
                        return List.of();
                    }

                    @Override
                    public List<String> raw(Filter filter) {
                        return List.of();
                    }
                })
                .forEach(column -> {
                    throw new SlipException(
                            column,
                            "The job has an empty prefix or lower bound for " + column
                                    + ", which takes every row. Is a variable unset?");
                });
    }

    /** Expects each column that the filter compares, with the type of its literal. */
    public synchronized void expect(Filter filter) {
        for (Filter leaf : filter.leaves()) {
            if (leaf instanceof Filter.Comparison test && !ServiceLimits.SYSTEM_PROPERTIES.contains(test.property())) {
                expect(new Expected(test.property(), test.value(), null));
            }
        }
    }

    /** Expects a column that the job changes. */
    public synchronized void expect(String column) {
        expect(new Expected(column, null, null));
    }

    /** Expects a column that the job removes or, if it has a new name, renames. */
    public synchronized void expectRemoved(String column, @Nullable String renamed) {
        removed.add(column);
        expect(new Expected(column, null, renamed));
    }

    /** A column that the job sets. It may be new, unless the rows spell it in another case. */
    public synchronized void expectAdded(String column) {
        if (!allowed.contains(column)) added.add(column);
    }

    private void expect(Expected expected) {
        if (allowed.contains(expected.column)) return;
        open.putIfAbsent(
                expected.column + " " + (expected.literal == null ? "" : family(typeOf(expected.literal))), expected);
    }

    /** Learns from a row, which need not meet the job's filter. */
    public synchronized void observe(Entity row) {
        anyRow = true;
        if (open.isEmpty() && added.isEmpty() && presumed.isEmpty()) return;
        row.forEach((name, value) -> {
            if (seen.size() < MOST_NAMES) seen.putIfAbsent(name, typeOf(value));
        });
        for (Iterator<String> columns = added.iterator(); columns.hasNext(); ) {
            String column = columns.next();
            boolean doubted = !row.has(column)
                    && otherCase(column, row.names())
                            .filter(name -> !removed.contains(name))
                            .isPresent();
            if (doubted) expect(column);
            if (doubted || row.has(column)) columns.remove();
        }
        presumed.removeIf(expected -> witnesses(row, expected));
        presumed.stream().filter(this::hasOtherSpelling).forEach(this::expect);
        List<Expected> done = open.values().stream()
                .filter(expected -> showsRenamed(row, expected))
                .toList();
        presumed.addAll(done);
        boolean renamedBefore = !done.isEmpty();
        // A job that has run before has also taken away the columns that it removes.
        open.values()
                .removeIf(expected -> witnesses(row, expected)
                        || done.contains(expected)
                        || (renamedBefore
                                && expected.renamed == null
                                && removed.contains(expected.column)
                                && nearMiss(expected.column).isEmpty()));
    }

    private static boolean witnesses(Entity row, Expected expected) {
        Object value = row.find(expected.column).orElse(null);
        return value != null && (expected.literal == null || meets(typeOf(value), expected.literal));
    }

    private boolean showsRenamed(Entity row, Expected expected) {
        return expected.renamed != null
                && !row.has(expected.column)
                && row.has(expected.renamed)
                && !hasOtherSpelling(expected);
    }

    private boolean hasOtherSpelling(Expected rename) {
        return otherCase(rename.column, seen.keySet())
                .filter(name -> !name.equals(rename.renamed))
                .isPresent();
    }

    /** Whether every expected column has a witness. */
    public synchronized boolean isSatisfied() {
        return open.isEmpty();
    }

    /** Whether more rows could still show that an added column has another spelling. */
    public synchronized boolean addsUnseenColumns() {
        return !added.isEmpty();
    }

    /** The columns to read in a search for the missing witnesses. */
    public synchronized Set<String> openColumns() {
        return open.values().stream()
                .flatMap(expected -> Stream.concat(Stream.of(expected.column), Stream.ofNullable(expected.renamed)))
                .collect(Collectors.toSet());
    }

    /** A filter that the missing witnesses meet. Empty if any type will do, since no filter can ask for that. */
    public synchronized Optional<Filter> witnessFilter() {
        List<Filter> parts = new ArrayList<>();
        for (Expected expected : open.values()) {
            if (expected.literal == null) return Optional.empty();
            parts.add(Filter.eq(expected.column, expected.literal).or(Filter.ne(expected.column, expected.literal)));
        }
        return parts.stream().reduce(Filter::or);
    }

    public synchronized boolean hasSeenRows() {
        return anyRow;
    }

    /** Throws for a column that has no witness, once all rows have had their chance. A table without rows has no slips. */
    public synchronized void requireSatisfied() {
        if (anyRow && !open.isEmpty()) throw slip(open.values().iterator().next());
    }

    /** Whether the rows have a column that lacks a witness in another case or with another type, which shows what was meant. */
    public synchronized boolean hasRival() {
        return withRival().isPresent();
    }

    /** The lighter check, for a job that deletes nothing: there, a column that no row has may only be absent tonight. */
    public synchronized void requireNoRival() {
        withRival().ifPresent(expected -> {
            throw slip(expected);
        });
    }

    private Optional<Expected> withRival() {
        return open.values().stream()
                .filter(expected -> seen.containsKey(expected.column)
                        || otherCase(expected.column, seen.keySet()).isPresent())
                .findFirst();
    }

    private SlipException slip(Expected expected) {
        String column = expected.column;
        EdmType stored = seen.get(column);
        if (stored != null && expected.literal != null) {
            return new SlipException(
                    column,
                    "The filter compares " + column + " with an " + typeOf(expected.literal) + ", but it holds an "
                            + stored + ", and no row has the filter's type there. Write the value as in "
                            + example(stored) + ".");
        }
        Optional<String> near = nearMiss(column);
        return new SlipException(
                column,
                "No row has a property " + Text.printable(column, 255)
                        + (expected.literal == null || near.isPresent()
                                ? ""
                                : " that is an " + typeOf(expected.literal))
                        + "."
                        + near.map(name -> " Did you mean " + Text.printable(name, 255) + "?")
                                .orElse(""));
    }

    private Optional<String> nearMiss(String column) {
        return otherCase(column, seen.keySet())
                .or(() -> seen.keySet().stream()
                        .filter(name -> isTypo(column, name))
                        .findFirst());
    }

    /** Throws if a change adds a column beside one that differs only in case. */
    public static void requireOneSpelling(Entity stored, Entity changed, Set<String> allowed) {
        for (String column : changed.names()) {
            if (stored.has(column) || allowed.contains(column)) continue;
            Optional<String> rival = otherCase(column, stored.names()).filter(changed::has);
            if (rival.isPresent()) {
                throw new SlipException(
                        column, "Row " + stored.key() + " would get " + column + " beside " + rival.get() + ".");
            }
        }
    }

    private static Optional<String> otherCase(String column, Collection<String> names) {
        for (String name : names) {
            if (name.equalsIgnoreCase(column) && !name.equals(column)) return Optional.of(name);
        }
        return Optional.empty();
    }

    /** Whether the two differ in at most two neighbouring letters. */
    private static boolean isTypo(String one, String other) {
        int shorter = Math.min(one.length(), other.length());
        int start = 0;
        while (start < shorter && one.regionMatches(true, start, other, start, 1)) start++;
        int end = 0;
        while (start + end < shorter
                && one.regionMatches(true, one.length() - end - 1, other, other.length() - end - 1, 1)) {
            end++;
        }
        return shorter > 2 && Math.max(one.length(), other.length()) - start - end <= 2 && start + end >= 2;
    }

    private static EdmType typeOf(Object value) {
        return EdmType.of(value).orElse(value instanceof Number ? EdmType.DOUBLE : EdmType.STRING);
    }

    private static boolean meets(EdmType stored, Object literal) {
        return family(stored) == family(typeOf(literal));
    }

    /** Numbers compare by value. */
    private static EdmType family(EdmType type) {
        return type == EdmType.INT32 || type == EdmType.INT64 ? EdmType.DOUBLE : type;
    }

    /** How a filter writes a value of this type. */
    private static String example(EdmType type) {
        return switch (type) {
            case STRING -> "'text'";
            case BOOLEAN -> "true";
            case INT32, INT64, DOUBLE -> "5";
            case DATE_TIME -> "datetime'2024-02-29T13:05:00Z'";
            case GUID -> "guid'c9da6455-213d-42c9-9a79-3e9149a57833'";
            case BINARY -> "X'0a1b'";
        };
    }
}
