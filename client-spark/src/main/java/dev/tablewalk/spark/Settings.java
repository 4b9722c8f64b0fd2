package dev.tablewalk.spark;

import dev.tablewalk.TableService;
import java.io.Serializable;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The options. They travel to the executors, so Spark's own encryption is what guards the connection string on the way.
 *
 * @param rowsPerSecond for the whole job; 0 for no cap
 * @param corruptColumn empty if a value of another type is to fail the job
 */
record Settings(
        String connectionString,
        String table,
        int partitions,
        long rowsPerSecond,
        String corruptColumn,
        int sampleSize,
        boolean unsorted,
        boolean create)
        implements Serializable {
    static Settings of(CaseInsensitiveStringMap options) {
        // Spark hides an option with "secret" in its name by itself, in every session.
        String account = options.getOrDefault(
                "secretConnectionString",
                options.getOrDefault("connectionString", System.getenv("AZURE_STORAGE_CONNECTION_STRING")));
        if (account == null) {
            throw new IllegalArgumentException(
                    "Give the option connectionString, or set AZURE_STORAGE_CONNECTION_STRING on the driver");
        }
        if (!options.containsKey("table")) throw new IllegalArgumentException("Give the option table");
        return new Settings(
                account,
                options.get("table"),
                positive(options, "numPartitions", 8),
                positive(options, "maxRowsPerSecond", 0),
                options.getOrDefault("columnNameOfCorruptRecord", ""),
                positive(options, "sampleSize", 2000),
                options.getBoolean("unsorted", false),
                options.getBoolean("createTable", false));
    }

    private static int positive(CaseInsensitiveStringMap options, String name, int fallback) {
        String text = options.get(name);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("The option " + name + " must be a number above zero, not " + text);
        }
        return text == null ? fallback : Integer.parseInt(text);
    }

    TableService connect() {
        TableService.Builder builder = TableService.builder().connectionString(connectionString);
        return (unsorted ? builder.unsortedResults() : builder).build();
    }

    @Override
    public String toString() {
        return table;
    }
}
