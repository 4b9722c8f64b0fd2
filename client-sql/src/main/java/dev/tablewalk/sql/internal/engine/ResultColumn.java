package dev.tablewalk.sql.internal.engine;

import java.util.List;

/** A column of a result, with its type in DuckDB's words. */
public record ResultColumn(String name, String type) {
    public static List<ResultColumn> of(Database database, String select) {
        return database.list(
                "DESCRIBE " + select,
                row -> new ResultColumn(row.getString("column_name"), row.getString("column_type")));
    }

    public String quoted() {
        return Database.name(name);
    }

    /** Lists, structs and maps become JSON, and any other type its usual text. */
    public String asText() {
        boolean nested = type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION)\\(.*");
        return (nested ? "to_json(" + quoted() + ")" : quoted()) + "::VARCHAR";
    }
}
