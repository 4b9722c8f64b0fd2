package dev.tablewalk.sql;

import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.ResultColumn;
import dev.tablewalk.sql.internal.engine.RowStream;
import dev.tablewalk.sql.internal.run.StatementRun;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The answer to a statement. Its rows wait outside the heap, and can be walked once. Closing it frees their memory and temporary files. Not thread-safe. */
public final class SqlResult implements Iterable<SqlRow>, AutoCloseable {
    /** The types that have a class of their own in {@link SqlRow}. */
    private static final Pattern TYPED = Pattern.compile(
            "VARCHAR|BOOLEAN|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\([\\d,]+\\)|UUID|BLOB|DATE|TIME|TIMESTAMP(_[A-Z]+| WITH TIME ZONE)?");

    private final Database database;
    private final List<ResultColumn> columns;
    private final List<String> names;
    private final long size;
    private boolean walked;

    SqlResult(Database database) {
        this.database = database;
        columns = ResultColumn.of(database, StatementRun.ANSWER);
        names = columns.stream().map(ResultColumn::name).toList();
        size = database.list("SELECT count(*) FROM " + StatementRun.ANSWER, row -> row.getLong(1))
                .get(0);
    }

    /** The columns' names. A name that comes twice gets a number, as in {@code RowKey_1}. */
    public List<String> columns() {
        return names;
    }

    /** The number of rows. */
    public long size() {
        return size;
    }

    @Override
    public Iterator<SqlRow> iterator() {
        if (walked) throw new IllegalStateException("A result can be walked once, and only while it is open");
        walked = true;
        String select = columns.stream()
                .map(column -> TYPED.matcher(column.type()).matches() ? column.quoted() : column.asText())
                .collect(Collectors.joining(", "));
        RowStream rows = SqlException.translating(
                () -> new RowStream(database, "SELECT " + select + " FROM " + StatementRun.ANSWER, size));
        return LongStream.range(0, size)
                .mapToObj(unused -> SqlException.translating(() -> next(rows)))
                .iterator();
    }

    /** The same as a stream. */
    public Stream<SqlRow> stream() {
        return StreamSupport.stream(spliterator(), false);
    }

    private SqlRow next(RowStream rows) {
        rows.next();
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            Object value = rows.value(i, columns.get(i).type());
            values.add(value instanceof LocalDateTime time ? time.toInstant(ZoneOffset.UTC) : value);
        }
        return new SqlRow(names, Collections.unmodifiableList(values));
    }

    @Override
    public void close() {
        walked = true;
        database.close();
    }
}
