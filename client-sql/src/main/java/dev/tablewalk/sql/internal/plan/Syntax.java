package dev.tablewalk.sql.internal.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.engine.SqlProblem;
import dev.tablewalk.sql.internal.engine.StagedTable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A statement as DuckDB's own parser sees it, with its parameters. */
public final class Syntax {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern TIME_WITH_OFFSET =
            Pattern.compile("\\s*\\d+[-/. ]\\d+[-/. ]\\d+[T ]+[\\d:.]+\\s*[+-](?![0:]+\\s*$)[\\d:]+\\s*");

    private final String sql;
    private final JsonNode tree;
    private final List<@Nullable Object> parameters = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();

    public Syntax(Database database, String sql, List<? extends @Nullable Object> given) {
        this.sql = wellFormed(sql);
        if (sql.contains("\0")) throw new SqlProblem("The statement holds a NUL character");
        JsonNode parsed;
        try {
            parsed = JSON.readTree(
                    database.list("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", row -> row.getString(1), sql)
                            .get(0));
        } catch (JsonProcessingException e) {
            throw new SqlProblem("The statement is nested too deeply", e);
        }
        if (parsed.path("error_type").asText().equals("not implemented")) {
            throw new SqlProblem(
                    "Only a SELECT can be run, since SQL here only reads. A PIVOT must list its values with IN");
        }
        if (parsed.path("error").asBoolean()) {
            throw new SqlProblem(
                    "Cannot read the statement: " + parsed.path("error_message").asText());
        }
        if (parsed.path("statements").size() != 1) {
            throw new SqlProblem(
                    "Give one statement, not " + parsed.path("statements").size());
        }
        JsonNode statement = parsed.path("statements").path(0);
        tree = statement.path("node");
        statement
                .path("named_param_map")
                .forEach(entry -> places.put(
                        entry.path("key").asText(), entry.path("value").asInt() - 1));
        if (places.size() != given.size() || places.values().stream().anyMatch(place -> place >= given.size())) {
            throw new SqlProblem("The statement has " + places.size() + " parameters, numbered from 1, but was given "
                    + given.size());
        }
        given.forEach(value -> parameters.add(bound(value)));
        requireTimesInUtc(tree);
    }

    private static String wellFormed(String text) {
        if (Texts.hasLoneSurrogate(text)) {
            throw new SqlProblem(Texts.quote(text) + " holds half a surrogate pair, which UTF-8 cannot carry");
        }
        return text;
    }

    private static @Nullable Object bound(@Nullable Object value) {
        if (value instanceof String text) return wellFormed(text);
        if (value instanceof Enum<?> constant) return constant.name();
        if (value instanceof OffsetDateTime time) return bound(time.toInstant());
        if (value instanceof ZonedDateTime time) return bound(time.toInstant());
        if (value instanceof LocalDateTime time) return bound(time.toInstant(ZoneOffset.UTC));
        // The driver would cut a finer time to microseconds. As text it takes the type of what it is compared with.
        if (value instanceof Instant time) {
            return time.getNano() % 1000 == 0 ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : time.toString();
        }
        if (value == null
                || value instanceof Number
                || value instanceof LocalDate
                || EdmType.of(value).isPresent()) return value;
        throw new SqlProblem("A parameter cannot be a " + value.getClass().getName()
                + "; give a text, a number, a Boolean, a time, a UUID or bytes");
    }

    /** DuckDB drops the offset of a text that it takes as a TIMESTAMP, which would move the time by hours. */
    private void requireTimesInUtc(JsonNode node) {
        String cast = node.path("cast_type").path("id").asText();
        if (text(node.path("child")).isPresent()
                && List.of("VARCHAR", "TIMESTAMP WITH TIME ZONE").contains(cast)) return;
        text(node).filter(TIME_WITH_OFFSET.asMatchPredicate()).ifPresent(time -> {
            throw new SqlProblem("Times are in UTC here, so write " + Database.text(time)
                    + " in UTC, or add ::timestamptz::timestamp. If it is meant as text, add ::varchar");
        });
        node.forEach(this::requireTimesInUtc);
    }

    JsonNode tree() {
        return tree;
    }

    public List<@Nullable Object> parameters() {
        return parameters;
    }

    /** The statement in a form that may follow {@code CREATE TABLE AS}. */
    public String asQuery() {
        boolean describes = tree.path("from_table").path("type").asText().equals("SHOW_REF");
        return describes ? "FROM (" + sql.replaceFirst("[;\\s]+$", "") + "\n)" : sql;
    }

    /** The value of an expression that is a text, or a parameter with one. */
    Optional<String> text(JsonNode expression) {
        String type = expression.path("type").asText();
        if (type.equals("VALUE_PARAMETER")) {
            Object value = parameters.get(
                    requireNonNull(places.get(expression.path("identifier").asText())));
            return value instanceof String text ? Optional.of(text) : Optional.empty();
        }
        JsonNode value = expression.path("value");
        return type.equals("VALUE_CONSTANT")
                        && value.path("type").path("id").asText().equals("VARCHAR")
                ? Optional.ofNullable(value.path("value").textValue())
                : Optional.empty();
    }

    /** All that belongs to this SELECT itself, and not to one inside it. */
    static Stream<JsonNode> ownNodes(JsonNode select) {
        return list(select).stream()
                .filter(part ->
                        part.isContainerNode() && !part.path("type").asText().equals("SELECT_NODE"))
                .flatMap(part -> Stream.concat(Stream.of(part), ownNodes(part)));
    }

    static String folded(JsonNode name) {
        return StagedTable.folded(name.asText());
    }

    static List<JsonNode> list(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }
}
