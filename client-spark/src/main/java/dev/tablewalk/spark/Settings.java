package dev.tablewalk.spark;

import dev.tablewalk.TableService;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.http.TokenProvider;
import dev.tablewalk.spi.Texts;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The options. They travel to the executors, so Spark's own encryption is what guards the connection string on the way.
 *
 * @param rowsPerSecond for the whole job; 0 for no cap
 * @param corruptColumn empty if a value of another type is to fail the job
 * @param tokenProvider the name of a class, or empty
 * @param tokenScope empty if the endpoint decides
 */
record Settings(
        String connectionString,
        String table,
        int partitions,
        long rowsPerSecond,
        boolean flatOut,
        String corruptColumn,
        int sampleSize,
        boolean unsorted,
        boolean create,
        boolean replaceRows,
        List<String> guidColumns,
        boolean pushValueFilters,
        boolean ignoreUnknownProperties,
        long maxWaitSeconds,
        String tokenProvider,
        String tokenScope)
        implements Serializable {
    private static final List<String> NAMES = List.of(
            "connectionString",
            "secretConnectionString",
            "table",
            "numPartitions",
            "maxRowsPerSecond",
            "flatOut",
            "columnNameOfCorruptRecord",
            "sampleSize",
            "unsorted",
            "createTable",
            "replaceRows",
            "guidColumns",
            "pushValueFilters",
            "ignoreUnknownProperties",
            "maxWaitSeconds",
            "tokenProvider",
            "tokenScope");

    static Settings of(CaseInsensitiveStringMap options) {
        options.keySet().forEach(Settings::refuseNearMiss);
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
                options.getBoolean("flatOut", false),
                options.getOrDefault("columnNameOfCorruptRecord", ""),
                positive(options, "sampleSize", 2000),
                options.getBoolean("unsorted", false),
                options.getBoolean("createTable", false),
                options.getBoolean("replaceRows", false),
                Stream.of(options.getOrDefault("guidColumns", "").split(","))
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList(),
                options.getBoolean("pushValueFilters", true),
                options.getBoolean("ignoreUnknownProperties", false),
                positive(options, "maxWaitSeconds", (int)
                        RetryPolicy.defaults().deadline().toSeconds()),
                options.getOrDefault("tokenProvider", ""),
                options.getOrDefault("tokenScope", ""));
    }

    /** Spark adds options of its own, so only a near miss is refused. An ignored connectionString would mean another account. */
    private static void refuseNearMiss(String given) {
        if (NAMES.stream().anyMatch(given::equalsIgnoreCase)) return;
        UTF8String letters =
                UTF8String.fromString(given.replaceAll("[-_. ]", "")).toLowerCase();
        for (String name : NAMES) {
            if (letters.levenshteinDistance(UTF8String.fromString(name).toLowerCase()) <= (name.length() > 8 ? 2 : 1)) {
                throw new IllegalArgumentException("There is no option " + given + "; did you mean " + name + "?");
            }
        }
    }

    private static int positive(CaseInsensitiveStringMap options, String name, int fallback) {
        String text = options.get(name);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("The option " + name + " must be a number above zero, not " + text);
        }
        return text == null ? fallback : Integer.parseInt(text);
    }

    TableService connect() {
        TableService.Builder builder = TableService.builder()
                .connectionString(connectionString)
                // A task is a job from its first request on, and so is planning.
                .retryPolicy(RetryPolicy.defaults()
                        .withMaxAttempts(Integer.MAX_VALUE)
                        .withDeadline(Duration.ofSeconds(maxWaitSeconds)));
        if (!tokenProvider.isEmpty()) {
            builder.credential(
                    tokenScope.isEmpty()
                            ? Credential.bearer(newProvider())
                            : Credential.bearer(newProvider(), tokenScope));
        }
        return (unsorted ? builder.unsortedResults() : builder).build();
    }

    /** Spark gives each task the job's jars through the thread's class loader. */
    private TokenProvider newProvider() {
        try {
            return Class.forName(tokenProvider, false, Thread.currentThread().getContextClassLoader())
                    .asSubclass(TokenProvider.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalArgumentException(
                    "The option tokenProvider must name a public class that implements " + TokenProvider.class.getName()
                            + " and has a public constructor without arguments; " + Texts.quote(tokenProvider)
                            + " gave "
                            + e.getClass().getSimpleName(),
                    e);
        }
    }

    @Override
    public String toString() {
        return table;
    }
}
