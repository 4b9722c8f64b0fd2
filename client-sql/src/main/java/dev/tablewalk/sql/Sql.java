package dev.tablewalk.sql;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.run.AccountTables;
import dev.tablewalk.sql.internal.run.BackupTables;
import dev.tablewalk.sql.internal.run.ReadSettings;
import dev.tablewalk.sql.internal.run.StatementRun;
import dev.tablewalk.sql.internal.run.TableSource;
import dev.tablewalk.transfer.TransferException;
import dev.tablewalk.transfer.TransferListener;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers SELECT statements, in DuckDB's dialect, over an account's tables or their backups. It only reads. Immutable and thread-safe: each setting returns a changed copy.
 *
 * <pre>{@code
 * try (SqlResult result = Sql.over(service).query("select Status, count(*) n from orders where PartitionKey = ? group by 1", "eu")) {
 *     for (SqlRow row : result) System.out.println(row.getString("Status") + " " + row.getLong("n"));
 * }
 * }</pre>
 *
 * <p>The service can do none of the work, so each statement reads all rows that its conditions on the keys leave. {@link #explain} shows which.
 */
public final class Sql {
    private static final long LEAST_MEMORY = 64L << 20;

    private final TableSource source;
    private final ReadSettings settings;

    Sql(TableSource source, ReadSettings settings) {
        this.source = source;
        this.settings = settings;
    }

    /** Over the tables of this account. */
    public static Sql over(TableService service) {
        return new Sql(new AccountTables(requireNonNull(service)), ReadSettings.DEFAULTS);
    }

    /** Over the newest backup of each table in this folder. */
    public static Sql overBackups(Path folder) {
        return overBackups(folder, Instant.MAX);
    }

    /** Over the newest that was finished by this time. */
    public static Sql overBackups(Path folder, Instant time) {
        return new Sql(new BackupTables(requireNonNull(folder), requireNonNull(time)), ReadSettings.DEFAULTS);
    }

    /** The most requests in flight. The default is 32. */
    public Sql parallelism(int requests) {
        return with(settings.job().withParallelism(requests));
    }

    /** Reads at most this many rows a second, to leave capacity for other programs. Unlimited by default. */
    public Sql maxRowsPerSecond(long rows) {
        return with(settings.job().withMaxRowsPerSecond(rows));
    }

    /** Says that nobody else uses the account; see {@link Query#flatOut()}. */
    public Sql flatOut() {
        return with(settings.job().goingFlatOut());
    }

    /** The most that the rows which are being read may weigh together on the heap. The default is 64 MiB. */
    public Sql maxBufferedBytes(long bytes) {
        return with(settings.job().withMaxBufferedBytes(bytes));
    }

    /** Is asked often while a statement runs. Once it says yes, {@link #query} throws {@link CancellationException}. */
    public Sql cancelWhen(BooleanSupplier condition) {
        return with(settings.job().withCancellation(condition));
    }

    /** The most rows in one reply. The default is 1,000, which is also the most. */
    public Sql pageSize(int rows) {
        return with(
                settings.job(),
                Limits.inRange("pageSize", rows, 1, Limits.MAX_PAGE_ROWS),
                settings.memoryBytes(),
                settings.listener(),
                settings.onProgress());
    }

    /** DuckDB's memory, which lies outside the heap. Past it, rows go to a temporary folder. The default is 512 MiB, and the least 64 MiB. */
    public Sql maxMemoryBytes(long bytes) {
        if (bytes < LEAST_MEMORY) {
            throw new IllegalArgumentException("DuckDB needs at least 64 MiB of memory, not " + bytes + " bytes");
        }
        return with(settings.job(), settings.pageSize(), bytes, settings.listener(), settings.onProgress());
    }

    /** Hears of progress and notices. */
    public Sql listener(TransferListener listener) {
        return with(
                settings.job(),
                settings.pageSize(),
                settings.memoryBytes(),
                requireNonNull(listener),
                settings.onProgress());
    }

    /** Hears of progress alone, table by table. */
    public Sql onProgress(Consumer<TransferListener.Progress> listener) {
        return with(
                settings.job(),
                settings.pageSize(),
                settings.memoryBytes(),
                settings.listener(),
                requireNonNull(listener));
    }

    private Sql with(JobSettings job) {
        return with(job, settings.pageSize(), settings.memoryBytes(), settings.listener(), settings.onProgress());
    }

    private Sql with(
            JobSettings job,
            int pageSize,
            long memoryBytes,
            TransferListener listener,
            Consumer<TransferListener.Progress> onProgress) {
        return new Sql(source, new ReadSettings(job, pageSize, memoryBytes, listener, onProgress, settings.narrows()));
    }

    /**
     * Reads the tables and works out the whole answer. Close the result.
     *
     * @param parameters the values of the statement's {@code ?}, in order: text, numbers, Booleans, times, dates, UUIDs, bytes, enums or null
     * @throws SqlException if the statement is at fault
     * @throws TableException if the service fails
     * @throws TransferException if a backup is missing or damaged
     */
    public SqlResult query(String statement, @Nullable Object... parameters) {
        return SqlException.translating(() -> {
            Database database = open();
            try {
                new StatementRun(database, source, settings, statement, Arrays.asList(parameters)).answer();
                return new SqlResult(database);
            } catch (RuntimeException | Error e) {
                database.close();
                throw e;
            }
        });
    }

    /** The key ranges and columns that {@link #query} would read, as lines for a person. It reads up to 100 rows of each table, to learn the columns. */
    public String explain(String statement, @Nullable Object... parameters) {
        return SqlException.translating(() -> {
            try (Database database = open()) {
                return new StatementRun(database, source, settings, statement, Arrays.asList(parameters)).explain();
            }
        });
    }

    private Database open() {
        return new Database(settings.memoryBytes(), settings.job()::isCancelled);
    }
}
