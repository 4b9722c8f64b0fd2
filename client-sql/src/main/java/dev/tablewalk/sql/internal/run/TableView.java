package dev.tablewalk.sql.internal.run;

import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.sql.internal.engine.StagedColumn;
import dev.tablewalk.sql.internal.engine.StagedTable;
import dev.tablewalk.sql.internal.plan.KeyBox;
import dev.tablewalk.sql.internal.plan.TableUse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a statement: a sample of it, the rows that were read, and the view through which the statement sees them. */
final class TableView {
    /** The service's limit for a projection is a little higher. */
    private static final int MOST_SELECTED = 200;

    final TableUse use;
    final List<KeyBox> boxes;

    /** A value of each property that a sample has shown. */
    private final Map<String, Object> examples = new LinkedHashMap<>();

    private final Database database;
    private final List<String> used;
    private StagedTable rows;

    /** {@code used} are the statement's names. */
    TableView(Database database, TableUse use, List<KeyBox> boxes, List<String> used, String stagedAs) {
        this.database = database;
        this.use = use;
        this.boxes = boxes;
        this.used = used;
        rows = new StagedTable(database, stagedAs);
    }

    void learn(Entity row) {
        row.forEach(examples::putIfAbsent);
    }

    boolean hasNoSample() {
        return examples.isEmpty();
    }

    /** Shows the statement the sample's columns, with no rows. */
    void showSample() {
        sampled().forEach(name -> rows.declare(name, examples.get(name)));
        define();
    }

    /** The sample's spellings of the statement's names. */
    private List<String> sampled() {
        Set<String> folded = used.stream().map(StagedTable::folded).collect(Collectors.toSet());
        return examples.keySet().stream()
                .filter(name -> folded.contains(StagedTable.folded(name)))
                .toList();
    }

    /** The properties to ask for, or null for all. The service heeds case, so the statement's spellings are asked for beside the sample's. */
    @Nullable
    List<String> projection() {
        if (use.needsAllColumns() || !sampled().stream().allMatch(TableView::canSelect)) return null;
        List<String> names = Stream.concat(sampled().stream(), used.stream().filter(TableView::canSelect))
                .distinct()
                .toList();
        return names.size() > MOST_SELECTED ? null : names;
    }

    /** Those of them that a row is known to have. */
    String describeProjection() {
        return Stream.concat(Limits.SYSTEM_PROPERTIES.stream(), sampled().stream())
                .collect(Collectors.joining(", "));
    }

    private static boolean canSelect(String name) {
        try {
            Limits.checkPropertyName(name);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    void load(TableSource source, @Nullable List<String> columns, ReadSettings settings) {
        rows = new StagedTable(database, rows.name() + "_rows");
        source.read(use.name(), boxes, columns, settings, row -> {
            try {
                rows.add(row);
            } catch (IllegalArgumentException e) {
                throw new SqlProblem("Cannot read " + use.name() + ": " + e.getMessage(), e);
            }
        });
        rows.flush();
        sampled().stream().filter(name -> !has(name)).forEach(name -> rows.declare(name, examples.get(name)));
        define();
    }

    /** Whether the statement names this column. */
    boolean isNamed(String name) {
        return used.stream().anyMatch(name::equalsIgnoreCase);
    }

    boolean has(String name) {
        return columns().keySet().stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Gives the view a column that no row which was read has, if the table is empty or the sample has it. Returns whether it did. */
    boolean addAbsent(String name, boolean tableIsEmpty) {
        Optional<String> spelled = tableIsEmpty
                ? Optional.of(name)
                : examples.keySet().stream().filter(name::equalsIgnoreCase).findFirst();
        if (spelled.isEmpty() || has(name)) return false;
        rows.declare(spelled.get(), examples.get(spelled.get()));
        define();
        return true;
    }

    Stream<String> knownNames() {
        return Stream.concat(columns().keySet().stream(), examples.keySet().stream());
    }

    Map<String, StagedColumn> columns() {
        // Conditions on the keys have chosen the rows, so those names can mean nothing else.
        return rows.named(Stream.of(List.of("PartitionKey", "RowKey"), used, Limits.SYSTEM_PROPERTIES, sampled())
                .flatMap(List::stream)
                .toList());
    }

    private void define() {
        StringJoiner select = new StringJoiner(", ");
        columns().forEach((name, column) -> {
            if (!name.equals(column.name()) && used.contains(column.name())) {
                throw new SqlProblem(
                        use.name() + " has names that differ only in case, which SQL cannot tell apart. For "
                                + column.name() + ", write " + Database.name(name));
            }
            select.add(column.forSql() + " AS " + Database.name(name));
        });
        database.execute("CREATE OR REPLACE VIEW " + Database.name(use.name()) + " AS SELECT " + select + " FROM "
                + rows.name());
    }
}
