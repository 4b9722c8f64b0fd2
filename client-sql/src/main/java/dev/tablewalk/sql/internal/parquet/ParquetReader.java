package dev.tablewalk.sql.internal.parquet;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.ResultColumn;
import dev.tablewalk.sql.internal.engine.RowStream;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file's columns in the types of properties. In an export, it puts each value together again from its partner columns. */
final class ParquetReader implements ParquetEngine.Reader {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

    /** A Double gives back any decimal of this many digits, and an Int64 any whole one of that many. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int INT64_DIGITS = 18;

    /** The places are those of the value and its partners among the file's columns, or -1. */
    private record Property(int value, int type, int nanos) {}

    private final Database database = new Database(Database.USUAL_MEMORY, () -> false);
    private final List<String> names = new ArrayList<>();
    private final List<Property> properties = new ArrayList<>();
    private final Map<String, String> asText = new HashMap<>();

    private final boolean isExport;
    private final RowStream rows;

    ParquetReader(Path path) {
        // DuckDB takes a name as a pattern, and folders such as year=2024 as columns.
        String file = Database.text(path.toAbsolutePath().toString().replaceAll("[\\[*?]", "[$0]"));
        String from = " FROM read_parquet(" + file + ", hive_partitioning = false)";
        try {
            List<String> version = database.list(
                    "SELECT decode(value) FROM parquet_kv_metadata(" + file + ") WHERE key = '" + DuckParquet.MARK
                            + "'",
                    row -> row.getString(1));
            isExport = !version.isEmpty();
            if (isExport && !version.get(0).equals(DuckParquet.VERSION)) {
                throw new SqlProblem("A later release of Tablewalk wrote it");
            }
            long size = database.list("SELECT count(*)" + from, row -> row.getLong(1))
                    .get(0);
            long bytes = database.list(
                            "SELECT sum(total_uncompressed_size)::BIGINT FROM parquet_metadata(" + file + ")",
                            row -> row.getLong(1))
                    .get(0);
            database.allowForRowsOf(bytes / Math.max(1, size));
            List<ResultColumn> stored = ResultColumn.of(database, "SELECT *" + from);
            rows = new RowStream(
                    database, stored.stream().map(this::expression).collect(Collectors.joining(", ", "SELECT ", from)));
            findProperties(stored.stream().map(ResultColumn::name).toList());
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    private void findProperties(List<String> columns) {
        // By the names alone, so that an export which another tool has filtered still comes back whole.
        for (String name : columns) {
            String owner = name.replaceFirst("(" + DuckParquet.TYPE + "|" + DuckParquet.NANOS + ")$", "");
            if (!owner.equals(name) && columns.contains(owner)) continue;
            String twin = name.replaceFirst("@\\d+$", "");
            names.add(columns.stream().anyMatch(twin::equalsIgnoreCase) ? twin : name);
            properties.add(new Property(
                    columns.indexOf(name),
                    columns.indexOf(name + DuckParquet.TYPE),
                    columns.indexOf(name + DuckParquet.NANOS)));
        }
        if (Set.copyOf(names).size() < names.size()) {
            throw new SqlProblem("Two of its columns have the same name before their @");
        }
    }

    private String expression(ResultColumn column) {
        Matcher decimal = DECIMAL.matcher(column.type());
        if (decimal.matches()) {
            int digits = Integer.parseInt(decimal.group(1));
            if (decimal.group(2).equals("0") && digits <= INT64_DIGITS) return column.quoted() + "::BIGINT";
            if (digits <= DOUBLE_DIGITS) return column.quoted() + "::VARCHAR::DOUBLE";
        }
        if (column.type().equals("DATE")) return column.quoted() + "::TIMESTAMP";
        if (column.type()
                .matches(
                        "VARCHAR|BOOLEAN|U?(TINYINT|SMALLINT|INTEGER)|BIGINT|FLOAT|DOUBLE|UUID|BLOB|TIMESTAMP(_[A-Z]+| WITH TIME ZONE)?")) {
            return column.quoted();
        }
        if (!column.type().matches("JSON|\"NULL\"")) asText.put(column.name(), column.type());
        return column.asText();
    }

    @Override
    public long rows() {
        return rows.size();
    }

    @Override
    public boolean isExport() {
        return isExport;
    }

    @Override
    public List<String> columns() {
        return names;
    }

    @Override
    public Map<String, String> columnsAsText() {
        return asText;
    }

    @Override
    public void rewind() {
        rows.rewind();
    }

    @Override
    public boolean next() throws IOException {
        return DuckParquet.checked(rows::next);
    }

    @Override
    public @Nullable Object value(int column) throws IOException {
        Property property = properties.get(column);
        Object value = cell(property.value);
        if (value == null) return null;
        if (cell(property.nanos) instanceof Number nanos) {
            if (value instanceof Instant time) return time.plusNanos(nanos.longValue());
            if (value instanceof LocalDateTime time) return time.plusNanos(nanos.longValue());
        }
        return cell(property.type) instanceof String type ? restored(value, type) : value;
    }

    private @Nullable Object cell(int place) throws IOException {
        try {
            return place < 0 ? null : rows.value(place);
        } catch (SqlProblem e) {
            throw DuckParquet.failure(e);
        }
    }

    /** A value of a column that has several types, in its own again. */
    private static Object restored(Object value, String type) {
        String text = value.toString();
        if (EdmType.of(value).map(EdmType::toString).equals(Optional.of(type))) return value;
        try {
            return switch (type) {
                case "Edm.Int32" -> new BigDecimal(text).intValueExact();
                case "Edm.Int64" ->
                    (value instanceof Double number ? new BigDecimal(number) : new BigDecimal(text)).longValueExact();
                case "Edm.Double" -> Double.valueOf(text.replace("nan", "NaN").replace("inf", "Infinity"));
                case "Edm.Boolean" ->
                    Optional.ofNullable(Map.of("true", true, "false", false).get(text))
                            .orElseThrow(IllegalArgumentException::new);
                case "Edm.Guid" -> UUID.fromString(text);
                case "Edm.DateTime" -> Instant.parse(text);
                case "Edm.Binary" -> Base64.getDecoder().decode(text);
                default -> throw new IllegalArgumentException();
            };
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(Texts.quote(text) + " is no " + Texts.printable(type, 30), e);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
