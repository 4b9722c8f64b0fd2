package dev.tablewalk.sql.internal.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A name that one SELECT takes for a column of one of these tables. DuckDB would look for it in the queries around, if those tables lacked it.
 *
 * @param qualified whether a table's name stands before it
 */
public record ColumnUse(String name, List<TableUse> tables, boolean qualified) {
    /** These look like columns to the parser. */
    private static final Pattern KEYWORD = Pattern.compile("current_\\w+|localtime(stamp)?|(session_)?user");

    /**
     * The uses in one SELECT.
     *
     * @param sources its tables, by the names that they have in it
     * @param onlyTables whether it reads from nothing else, which might have any column
     */
    static List<ColumnUse> in(JsonNode select, Map<String, TableUse> sources, boolean onlyTables) {
        List<ColumnUse> uses = new ArrayList<>();
        for (JsonNode parts : select.findValues("column_names")) {
            TableUse table = parts.size() < 2 ? null : sources.get(Syntax.folded(parts.path(0)));
            if (table != null) uses.add(new ColumnUse(parts.path(1).asText(), List.of(table), true));
        }
        if (!onlyTables || sources.isEmpty()) return uses;
        List<JsonNode> own = Syntax.ownNodes(select).toList();
        Set<String> defined = new HashSet<>(sources.keySet());
        for (JsonNode node : own) {
            defined.add(Syntax.folded(node.path("alias")));
            node.path("lhs")
                    .findValues("column_names")
                    .forEach(parameter -> defined.add(Syntax.folded(parameter.path(0))));
        }
        for (JsonNode node : own) {
            JsonNode parts = node.path("column_names");
            String name = Syntax.folded(parts.path(0));
            if (parts.size() == 1
                    && !defined.contains(name)
                    && !KEYWORD.matcher(name).matches()) {
                uses.add(new ColumnUse(parts.path(0).asText(), List.copyOf(sources.values()), false));
            }
        }
        return uses;
    }
}
