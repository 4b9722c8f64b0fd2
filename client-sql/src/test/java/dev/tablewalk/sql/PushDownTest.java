package dev.tablewalk.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.sql.internal.engine.Database;
import dev.tablewalk.sql.internal.run.AccountTables;
import dev.tablewalk.sql.internal.run.ReadSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random statements give the same answer whether all of each table is read, or only what the plan says. A column's type comes from the rows that are read,
 * so where keys narrow those, the columns of several types are cast to one.
 */
class PushDownTest extends SqlFixture {
    static final List<String> KEYS = List.of(
            "", " ", "A", "a", "a ", "a%", "a_b", "a'b", "ab", "b", "01", "1", "10", "9", "~", "~~", "é", "aé",
            "\uff5e", "😀", "a😀");
    static final List<String> JOINS = List.of("join", "left join", "right join", "full join", "semi join", "anti join");

    Random random;
    List<Object> parameters;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void theAnswerIsTheSame(long seed) {
        random = new Random(seed + Long.getLong("pushdown.seed", 0));
        fill("one", 260);
        fill("two", 40);
        Sql whole = new Sql(
                new AccountTables(service),
                new ReadSettings(JobSettings.DEFAULTS, 1000, 256 << 20, listener, progress -> {}, false));
        int statements = Integer.getInteger("pushdown.statements", 50);
        int narrowed = 0;
        int answered = 0;
        for (int i = 0; i < statements; i++) {
            parameters = new ArrayList<>();
            String statement = statement();
            server.clearRequests();
            List<List<Object>> expected = rows(whole, statement, parameters.toArray());
            long examined = server.rowsExamined();
            assertThat(rows(statement, parameters.toArray()))
                    .as("%s with %s", statement, parameters)
                    .isEqualTo(expected);
            if (server.rowsExamined() - examined < 260) narrowed++;
            if (!expected.isEmpty()) answered++;
        }
        assertThat(narrowed).isGreaterThan(statements / 10);
        assertThat(answered).isGreaterThan(statements / 3);
    }

    void fill(String table, int rows) {
        for (int i = 0; i < rows; i++) {
            Map<String, Object> values = new HashMap<>(Map.of(
                    "N", pick(random.nextInt(9), (long) random.nextInt(9)),
                    "S", pick(KEYS),
                    "D", pick(1, 2L, 0.5),
                    "M", pick(7, "seven", true, Long.MAX_VALUE),
                    "T", Instant.EPOCH.plusNanos(pick(0, 100, 1000))));
            if (i > 0) values.keySet().removeIf(name -> random.nextInt(3) == 0);
            String partition = pick(KEYS);
            // Late in the order of the keys, and so beyond the first sample.
            if (partition.equals("~~")) values.put("Rare", i);
            server.put(table, partition, pick(KEYS), values);
        }
        server.put(table, "~~", "rare", Map.of("Rare", 1));
    }

    String statement() {
        return switch (random.nextInt(9)) {
                    case 0 -> "select " + columns("a") + " from one a where " + condition(pick("a.", ""), 2);
                    case 1 ->
                        "select a.S, count(*), sum(n), max(rare) from one a where " + condition("", 2) + " group by 1";
                    case 2 ->
                        "select " + columns("a") + " from one a " + pick(JOINS) + " two b on a.N = b.N and "
                                + condition(pick("a.", "b."), 1) + " where " + condition("a.", 1);
                    case 3 ->
                        "select " + columns("a") + ", " + columns("b") + " from one a " + pick(JOINS.subList(0, 4))
                                + " two b on a.S = b.S where " + condition("a.", 0) + pick(" and ", " or ")
                                + condition("b.", 1);
                    case 4 ->
                        "select PartitionKey, a.RowKey, b.RowKey from one a " + pick(JOINS.subList(0, 4))
                                + " two b using (PartitionKey) where " + onKey("PartitionKey");
                    case 5 ->
                        "select RowKey, count(*) over (partition by PartitionKey) from one a where " + condition("", 1)
                                + " and N in (select N from one where " + condition(pick("a.", ""), 1) + ")";
                    case 6 ->
                        "with one as (select RowKey as PartitionKey, PartitionKey as RowKey, N, S from one where "
                                + condition("", 1) + ") select * from one where " + condition("", 1);
                    case 7 ->
                        "select PartitionKey, s from one where " + condition("", 1)
                                + " union all select RowKey, m::varchar from one where " + condition("", 1);
                    default ->
                        "select "
                                + pick(
                                        "M, D, T",
                                        "* exclude (Timestamp)",
                                        "to_json(one)",
                                        "columns('^[MD]$')",
                                        "#4",
                                        "Rare as n")
                                + " from one where N > 3";
                }
                + " order by all";
    }

    String columns(String table) {
        return Stream.of("PartitionKey", "rowkey", pick("N", "s", "M::varchar", "d::double", "T::timestamp_ns", "Rare"))
                .map(name -> table + "." + name)
                .collect(Collectors.joining(", "));
    }

    String condition(String table, int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 9)) {
            case 0, 1 -> onKey(table + "PartitionKey");
            case 2 -> onKey(table + "RowKey");
            case 3 -> table + pick("N > 3", "S = 'a'", "N is null", "PartitionKey is null");
            case 4 -> "not (" + condition(table, depth - 1) + ")";
            case 5 -> "(" + condition(table, depth - 1) + " or " + condition(table, depth - 1) + ")";
            default -> "(" + condition(table, depth - 1) + " and " + condition(table, depth - 1) + ")";
        };
    }

    String onKey(String key) {
        return switch (random.nextInt(8)) {
            case 0 -> key + " = " + value();
            case 1 -> key + pick(" < ", " <= ", " > ", " >= ", " <> ") + value();
            case 2 -> value() + pick(" < ", " <= ", " > ", " >= ", " = ") + key;
            case 3 ->
                key + pick(" in (", " in (", " not in (") + value() + ", " + value() + ", "
                        + pick("null", "'a'", "'b'", "'ab'") + ")";
            case 4 -> key + " between " + value() + " and " + value();
            case 5 ->
                key
                        + pick(" like ", " like ", " ilike ", " not like ")
                        + Database.text(pick(KEYS) + pick("%", "_", "", "%b"));
            case 6 -> "starts_with(" + key + ", " + value() + ")";
            default -> key + pick(" collate nocase = 'A'", " is not distinct from 'a'", " = 'a/b'", " > 'a/b'");
        };
    }

    String value() {
        if (random.nextBoolean()) return Database.text(pick(KEYS));
        parameters.add(pick(KEYS));
        return "?";
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return pick(List.of(choices));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
