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
    private final RowStream rows;
    private final List<String> names;

    private boolean walked;

    SqlResult(Database database) {
        this.database = database;
        List<ResultColumn> columns = ResultColumn.of(database, StatementRun.ANSWER);
        names = columns.stream().map(ResultColumn::name).toList();
        rows = new RowStream(
                database,
                columns.stream()
                        .map(column -> TYPED.matcher(column.type()).matches() ? column.quoted() : column.asText())
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + StatementRun.ANSWER)));
    }

    /** The columns' names. A name that comes twice gets a number, as in {@code RowKey_1}. */
    public List<String> columns() {
        return names;
    }

    /** The number of rows. */
    public long size() {
        return rows.size();
    }

    @Override
    public Iterator<SqlRow> iterator() {
        if (walked) throw new IllegalStateException("A result can be walked once, and only while it is open");
        walked = true;

        return LongStream.range(0, size())
                .mapToObj(unused -> SqlException.translating(this::next))
                .iterator();
    }

    /** The same as a stream. */
    public Stream<SqlRow> stream() {
        return StreamSupport.stream(spliterator(), false);
    }

    private SqlRow next() {
        rows.next();
        List<@Nullable Object> values = new ArrayList<>(names.size());
        for (int i = 0; i < names.size(); i++) {
            Object value = rows.value(i);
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
