package dev.tablewalk.sql.internal.run;

import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.sql.internal.engine.StagedColumn;
import dev.tablewalk.sql.internal.plan.ColumnUse;
import dev.tablewalk.sql.internal.plan.KeyBox;
import dev.tablewalk.sql.internal.plan.ReadPlan;
import dev.tablewalk.sql.internal.plan.Syntax;
import dev.tablewalk.sql.internal.plan.TableUse;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement. It first tries the statement on the columns of a small sample. That catches most mistakes before the long read, and shows how
 * the properties are spelled, so that only they need be read. The answer goes into a table of its own, since a streamed one would hide a late failure.
 */
public final class StatementRun {
    /** No table of an account can have this name. */
    public static final String ANSWER = "_answer";

    private static final int SAMPLE_ROWS = 100;
    private static final Pattern UNKNOWN_COLUMN = Pattern.compile(
            "(?:Referenced column|does not have a column named|Binder Error: Column) \"(.*?)\"(?: not found| was not found| does not exist| in EXCLUDE| in REPLACE|\n|$)");

    private static final Pattern NANOS_MISFIT =
            Pattern.compile("TIMESTAMP_NS and|and type TIMESTAMP_NS|Timestamp\\(NS\\)|'\\d{4}-\\d\\d-[^']*' to INT64");

    /** The mistakes that no further row can mend. */
    private static final Pattern LASTING =
            Pattern.compile("^(Catalog|Parser) Error|must appear in the GROUP BY|Ambiguous reference");

    private final Database database;
    private final TableSource source;
    private final ReadSettings settings;
    private final Syntax syntax;
    private final Collection<ColumnUse> columns;
    private final List<TableView> views = new ArrayList<>();

    private final List<ColumnUse> unsampled;

    /** Why the statement does not fit the sample, or null. */
    private final @Nullable SqlProblem misfit;

    public StatementRun(
            Database database,
            TableSource source,
            ReadSettings settings,
            String sql,
            List<? extends @Nullable Object> parameters) {
        this.database = database;
        this.source = source;
        this.settings = settings;
        // DuckDB will not compare a time that has a zone with one that has nanoseconds, as most Timestamps do.
        database.execute("CREATE MACRO now() AS system.main.now()::TIMESTAMP");
        database.execute("CREATE MACRO get_current_timestamp() AS now()");
        database.execute("CREATE MACRO to_timestamp(seconds) AS system.main.to_timestamp(seconds)::TIMESTAMP");
        database.lock();
        syntax = new Syntax(database, sql, parameters);
        ReadPlan plan = new ReadPlan(syntax);
        columns = plan.columns();
        for (TableUse use : plan.tables()) {
            TableView view = new TableView(
                    database,
                    use,
                    settings.narrows() ? use.boxes() : List.of(KeyBox.ALL),
                    plan.names(),
                    "_table" + views.size());
            if (!source.sample(
                    use.name(), view.boxes.isEmpty() ? KeyBox.ALL : view.boxes.get(0), SAMPLE_ROWS, view::learn)) {
                throw noTable(use.name());
            }
            // A name such as partitionKey may be meant for a property, which a range without rows would not show.
            if (view.hasNoSample()
                    && plan.names().stream()
                            .anyMatch(name -> name.matches("(?!PartitionKey|RowKey)(?i:partitionkey|rowkey)"))) {
                source.sample(use.name(), KeyBox.ALL, SAMPLE_ROWS, view::learn);
            }
            view.showSample();
            views.add(view);
        }
        unsampled = columns.stream().filter(this::isMissing).toList();
        misfit = attempt("EXPLAIN ");
        if (misfit != null
                && (views.isEmpty()
                        || LASTING.matcher(String.valueOf(misfit.getMessage())).find())) {
            throw misfit;
        }
        unknownColumn(misfit)
                .ifPresent(name -> settings.listener()
                        .onNotice(
                                TransferReason.DOUBTFUL_COLUMN,
                                "the first rows have no column " + name
                                        + nearest(name, knownNames())
                                                .map(near -> ", only " + near)
                                                .orElse("") + ", so all columns are read to look for it"));
    }

    private SqlProblem noTable(String name) {
        return new SqlProblem("There is no table " + Texts.printable(name, 100) + suggestion(name, source.names()));
    }

    private @Nullable List<String> projection(TableView view) {
        boolean spellingsKnown = misfit == null
                && unsampled.stream().noneMatch(column -> column.tables().contains(view.use));
        return spellingsKnown && settings.narrows() ? view.projection() : null;
    }

    private List<TableView> viewsOf(ColumnUse column) {
        return views.stream().filter(view -> column.tables().contains(view.use)).toList();
    }

    private boolean isMissing(ColumnUse column) {
        return viewsOf(column).stream().noneMatch(view -> view.has(column.name()));
    }

    public String explain() {
        StringJoiner text = new StringJoiner("\n").setEmptyValue("No table is read.");
        for (TableView view : views) {
            text.add(view.use.name());
            if (view.boxes.isEmpty()) text.add("  rows: none");
            view.boxes.forEach(box -> text.add("  rows: " + box));
            text.add("  columns: " + (projection(view) == null ? "all" : view.describeProjection()));
        }
        return text.toString();
    }

    /** Leaves the answer in {@link #ANSWER}. */
    public void answer() {
        for (TableView view : views) {
            settings.listener().onStep(TransferListener.Step.READ_TABLE);
            view.load(source, projection(view), settings);
            view.columns().values().stream()
                    .filter(StagedColumn::isMadeText)
                    .forEach(column -> settings.listener()
                            .onNotice(
                                    TransferReason.MIXED_TYPES,
                                    column.name() + " of " + view.use.name()
                                            + " is text here, since no other type holds all its values: "
                                            + column.typesHeld()));
            view.columns().values().stream()
                    .filter(column -> column.spellsNumbers() && !Limits.SYSTEM_PROPERTIES.contains(column.name()))
                    .filter(column -> view.isNamed(column.name()))
                    .forEach(column -> settings.listener()
                            .onNotice(
                                    TransferReason.MIXED_TYPES,
                                    column.name() + " of " + view.use.name()
                                            + " holds numbers as text, where '95' is greater than '105'. To compare or add them, write "
                                            + column.name() + "::decimal(38, 10)"));
        }
        for (ColumnUse column : columns) {
            if (isMissing(column)
                    && viewsOf(column).stream().noneMatch(view -> addAbsent(view, column.name()))
                    && !column.qualified()) {
                throw missing(column, null);
            }
        }
        for (SqlProblem problem = attempt(""); problem != null; problem = attempt("")) {
            String name = unknownColumn(problem).orElse(null);
            if (name == null) {
                boolean ofATable = String.valueOf(problem.getMessage()).contains("Referenced table");
                ColumnUse column =
                        columns.stream().filter(this::isMissing).findFirst().orElse(null);
                throw ofATable && column != null ? missing(column, problem) : problem;
            }
            if (views.stream().noneMatch(view -> addAbsent(view, name))) {
                if (views.stream().anyMatch(view -> view.has(name))) throw problem;
                throw new SqlProblem(
                        "No row that was read has a column " + name + suggestion(name, knownNames()), problem);
            }
        }
    }

    private SqlProblem missing(ColumnUse column, @Nullable SqlProblem cause) {
        String tables = viewsOf(column).stream().map(view -> view.use.name()).collect(Collectors.joining(" or "));
        boolean elsewhere = !column.qualified() && views.stream().anyMatch(view -> view.has(column.name()));
        return new SqlProblem(
                "No row that was read of " + tables + " has a column " + column.name()
                        + (elsewhere
                                ? ". If the outer query's is meant, put its table's name before it"
                                : suggestion(column.name(), knownNames())),
                cause);
    }

    /** A column that only rows outside the statement's keys have is no mistake. The table's first rows are asked, since a search could take hours. */
    private boolean addAbsent(TableView view, String name) {
        if (view.has(name)) return false;
        AtomicBoolean empty = new AtomicBoolean(true);
        source.sample(view.use.name(), KeyBox.ALL, Limits.MAX_PAGE_ROWS, row -> {
            empty.set(false);
            view.learn(row);
        });
        return view.addAbsent(name, empty.get());
    }

    private @Nullable SqlProblem attempt(String prefix) {
        try {
            database.execute(prefix + "CREATE TABLE " + ANSWER + " AS\n" + syntax.asQuery(), syntax.parameters());
            return null;
        } catch (SqlProblem e) {
            // DuckDB's line numbers and its pointer would be those of the longer statement.
            String message = String.valueOf(e.getMessage()).replaceFirst("(?s)\\s*\nLINE \\d+:.*", "");
            boolean ofNanos = NANOS_MISFIT.matcher(message).find();
            return new SqlProblem(
                    message
                            + (ofNanos
                                    ? ". Times with a seventh digit span 1678 to 2261, and have no zone; add ::timestamp to both sides"
                                    : ""),
                    e);
        }
    }

    private static Optional<String> unknownColumn(@Nullable SqlProblem problem) {
        return problem == null
                ? Optional.empty()
                : UNKNOWN_COLUMN
                        .matcher(String.valueOf(problem.getMessage()))
                        .results()
                        .map(match -> match.group(1))
                        .findFirst();
    }

    private List<String> knownNames() {
        return views.stream().flatMap(TableView::knownNames).distinct().toList();
    }

    private String suggestion(String name, List<String> known) {
        return nearest(name, known).map(near -> ". Did you mean " + near + "?").orElse("");
    }

    private Optional<String> nearest(String name, List<String> known) {
        String sql =
                "SELECT n, damerau_levenshtein(lower(n), lower($2)) d FROM unnest(string_split($1, '/')) t(n) WHERE n <> '' AND d BETWEEN 1 AND greatest(2, length($2) // 2) ORDER BY d, n LIMIT 1";
        return database.list(sql, row -> row.getString(1), String.join("/", known), name).stream()
                .findFirst();
    }
}
