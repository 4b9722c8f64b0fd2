package dev.tablewalk.sql.internal.plan;

import static dev.tablewalk.sql.internal.plan.Syntax.folded;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.sql.internal.engine.StagedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that a statement names, the keys that it needs of each, and the names that it uses.
 *
 * <p>A condition on a key is false where the key is NULL. So leaving out the rows that fail it is safe under outer joins too: the rows that the join then pads
 * with NULL fail it as well.
 */
public final class ReadPlan {
    /** Others read files, or name a table in a text, where it cannot be seen. */
    private static final Set<String> TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree");

    /** In the others, which rows pair up depends on the rows around them. */
    private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS", "NATURAL");

    /**
     * What is known at one place of a FROM clause.
     *
     * @param queries the names that WITH has defined
     * @param conditions those that every row from here must meet
     * @param bareKeys whether a key's name without a table's before it means the key of each table from here
     */
    private record Scope(Set<String> queries, List<JsonNode> conditions, boolean bareKeys, boolean allColumns) {}

    private final Syntax syntax;
    private final Map<String, TableUse> tables = new LinkedHashMap<>();
    private final Set<String> names = new LinkedHashSet<>();

    /** The names that stand alone, and so may mean a table's whole row. */
    private final Set<String> loneNames = new HashSet<>();

    private final List<Map.Entry<String, TableUse>> aliases = new ArrayList<>();

    private final Set<ColumnUse> columns = new LinkedHashSet<>();

    public ReadPlan(Syntax syntax) {
        this.syntax = syntax;
        walk(syntax.tree(), Set.of());
        aliases.forEach(alias -> alias.getValue().needsAllColumns |= loneNames.contains(alias.getKey()));
    }

    public Collection<TableUse> tables() {
        return tables.values();
    }

    public Collection<ColumnUse> columns() {
        return columns;
    }

    /** Every name that may be a column's, as it is spelled. */
    public List<String> names() {
        return List.copyOf(names);
    }

    private void walk(JsonNode node, Set<String> outer) {
        Set<String> queries = outer;
        for (JsonNode query : node.path("cte_map").path("map")) {
            walk(query.path("value"), queries);
            queries = with(queries, query.path("key"));
        }
        switch (type(node)) {
            case "COLUMN_REF" -> {
                JsonNode parts = node.path("column_names");
                parts.forEach(part -> names.add(part.asText()));
                if (parts.size() == 1 || folded(parts.path(0)).matches("main|memory")) {
                    loneNames.add(folded(parts.path(parts.size() - 1)));
                }
            }
            case "FUNCTION" -> {
                // In Name.upper(), the parser takes the column for the function's schema.
                names.add(node.path("schema").asText());
                loneNames.add(folded(node.path("schema")));
            }
            case "STAR" -> loneNames.add(folded(node.path("relation_name")));
            case "SELECT_NODE" -> {
                // A sample is drawn before the WHERE.
                List<JsonNode> conditions = node.hasNonNull("sample") ? List.of() : List.of(node.path("where_clause"));
                from(node.path("from_table"), new Scope(queries, conditions, true, hasStar(node)));
                noteColumns(node, queries);
            }
            default -> {}
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            if (member.getKey().matches("cte_map|from_table")) continue;
            boolean recursive =
                    type(node).equals("RECURSIVE_CTE_NODE") && member.getKey().equals("right");
            walk(member.getValue(), recursive ? with(queries, node.path("cte_name")) : queries);
        }
        if (node.isArray()) {
            for (JsonNode element : node) walk(element, queries);
        }
    }

    /** Whether this SELECT itself, and not one inside it, takes columns without naming them. */
    private static boolean hasStar(JsonNode select) {
        return Syntax.ownNodes(select).anyMatch(part -> type(part).matches("STAR|POSITIONAL_REFERENCE"));
    }

    private void noteColumns(JsonNode select, Set<String> queries) {
        Scope scope = new Scope(queries, List.of(), false, false);
        List<JsonNode> all = joined(select.path("from_table")).toList();
        Map<String, TableUse> sources = new HashMap<>();
        all.stream()
                .filter(source -> isTable(source, scope))
                .forEach(source -> sources.put(alias(source), tables.get(folded(source.path("table_name")))));
        columns.addAll(ColumnUse.in(select, sources, sources.size() == all.size()));
    }

    private static Stream<JsonNode> joined(JsonNode source) {
        return type(source).equals("JOIN")
                ? Stream.of("left", "right").flatMap(side -> joined(source.path(side)))
                : Stream.of(source);
    }

    private static String alias(JsonNode table) {
        return folded(table.path(table.path("alias").asText().isEmpty() ? "table_name" : "alias"));
    }

    private void from(JsonNode source, Scope given) {
        boolean renames = !source.path("column_name_alias").isEmpty();
        Scope scope = renames || source.hasNonNull("sample")
                ? new Scope(given.queries, List.of(), false, given.allColumns || renames)
                : given;
        switch (type(source)) {
            case "BASE_TABLE" -> table(source, scope);
            case "JOIN" -> join(source, scope);
            case "PIVOT" -> {
                from(source.path("source"), new Scope(scope.queries, List.of(), false, true));
                walk(source, scope.queries);
            }
            case "TABLE_FUNCTION" -> {
                String function = folded(source.path("function").path("function_name"));
                if (!TABLE_FUNCTIONS.contains(function)) {
                    throw new SqlProblem(
                            "A statement reads the tables alone, so it cannot use " + function + "() in FROM");
                }
                walk(source, scope.queries);
            }
            case "SHOW_REF" -> {
                if (source.hasNonNull("query")) {
                    walk(source, scope.queries);
                } else {
                    throw new SqlProblem("A statement cannot list the tables; the command tablewalk tables does");
                }
            }
            default -> walk(source, scope.queries);
        }
    }

    private void join(JsonNode join, Scope scope) {
        JsonNode on = join.path("condition");
        walk(on, scope.queries);
        join.path("using_columns").forEach(name -> names.add(name.asText()));
        String kind = join.path("join_type").asText();
        boolean plain = PLAIN_JOINS.contains(join.path("ref_type").asText());
        boolean natural = join.path("ref_type").asText().equals("NATURAL");
        // A shared column that comes from elsewhere may be of another type, and equal to other keys than its text.
        boolean sharesOnlyKeys = (!natural && join.path("using_columns").isEmpty())
                || (isTable(join.path("left"), scope) && isTable(join.path("right"), scope));
        for (String side : List.of("left", "right")) {
            List<JsonNode> conditions = new ArrayList<>();
            if (plain && (side.equals("left") || !kind.matches("SEMI|ANTI"))) conditions.addAll(scope.conditions);
            // The side that a join keeps whole is not narrowed by its ON.
            if (plain && kind.matches(side.equals("left") ? "INNER|RIGHT|SEMI" : "INNER|LEFT|SEMI|ANTI")) {
                conditions.add(on);
            }
            from(
                    join.path(side),
                    new Scope(
                            scope.queries,
                            conditions,
                            scope.bareKeys && sharesOnlyKeys,
                            scope.allColumns || natural || hasStar(on)));
        }
    }

    private static boolean isTable(JsonNode source, Scope scope) {
        return type(source).equals("BASE_TABLE")
                && source.path("column_name_alias").isEmpty()
                && !isQuery(source, scope);
    }

    private static boolean isQuery(JsonNode source, Scope scope) {
        return source.path("schema_name").asText().isEmpty()
                && scope.queries.contains(folded(source.path("table_name")));
    }

    private void table(JsonNode source, Scope scope) {
        if (isQuery(source, scope)) return;
        String name = source.path("table_name").asText();
        if (!source.path("schema_name").asText().isEmpty()) {
            throw new SqlProblem("Tables have no schema here; write " + name + " without "
                    + source.path("schema_name").asText());
        }
        TableUse use = tables.computeIfAbsent(StagedTable.folded(name), unused -> new TableUse(name));
        String alias = alias(source);
        aliases.add(Map.entry(alias, use));
        use.add(keys("partitionkey", alias, scope), keys("rowkey", alias, scope));
        use.needsAllColumns |= scope.allColumns;
    }

    private KeySet keys(String key, String alias, Scope scope) {
        KeyCondition reader = new KeyCondition(
                expression -> {
                    List<String> parts = Syntax.list(expression.path("column_names")).stream()
                            .map(Syntax::folded)
                            .toList();
                    return parts.equals(List.of(alias, key)) || (scope.bareKeys && parts.equals(List.of(key)));
                },
                syntax::text);
        return scope.conditions.stream().map(reader::of).reduce(KeySet.ALL, KeySet::intersect);
    }

    private static Set<String> with(Set<String> names, JsonNode name) {
        return Stream.concat(names.stream(), Stream.of(folded(name))).collect(Collectors.toSet());
    }

    private static String type(JsonNode node) {
        return node.path("type").asText();
    }
}
