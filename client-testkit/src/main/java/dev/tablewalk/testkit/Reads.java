package dev.tablewalk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Point reads and paged queries. */
final class Reads {
    /** Stands in for the service's five seconds of work on a page. */
    private static final int MAX_ROWS_EXAMINED = 20_000;

    private static final byte[] COMMA = {','};
    private static final String METADATA = "{\"odata.metadata\":\"http://127.0.0.1/" + Account.NAME + "/$metadata#";

    private Reads() {}

    static Answer entity(int status, Ask ask, Row row) {
        Answer answer = Answer.json(status, "").header("ETag", row.etag());
        answer.body.add(row.render(select(ask), metadata(ask)));
        return answer;
    }

    static Answer query(Ask ask, StoredTable table, Grant grant, Dice dice) {
        Condition filter = FilterParser.parse(ask.parameter("$filter"));
        List<String> select = select(ask);
        int top = dice.pageSize(top(ask));
        Seek seek = resume(ask, grant.narrow(Seek.of(filter)), dice.unsorted());
        List<Row> page = new ArrayList<>();
        Answer answer = table.read(rows -> {
            Answer head = list(ask, table.name);
            NavigableMap<Key, Row> range = seek.in(rows);
            Row previous = null;
            int examined = 0;
            for (Row row : (dice.unsorted() ? range.descendingMap() : range).values()) {
                boolean boundary = previous != null && !previous.key.partition().equals(row.key.partition());
                if (page.size() == top || examined++ == MAX_ROWS_EXAMINED || (boundary && dice.breakAtPartition())) {
                    head.header("x-ms-continuation-NextPartitionKey", token(row.key.partition()));
                    if (!boundary || !dice.dropRowToken()) {
                        head.header("x-ms-continuation-NextRowKey", token(row.key.row()));
                    }
                    break;
                }
                if (filter.test(row.values())) page.add(row);
                previous = row;
            }
            return head;
        });
        dice.shuffleIfUnsorted(page);
        boolean metadata = metadata(ask);
        for (int i = 0; i < page.size(); i++) {
            if (i > 0) answer.body.add(COMMA);
            answer.body.add(page.get(i).render(select, metadata));
        }
        return answer.append("]}");
    }

    static Answer tables(Ask ask, Account account, Dice dice) {
        Condition filter = FilterParser.parse(ask.parameter("$filter"));
        int top = dice.pageSize(top(ask));
        String start = ask.parameter("NextTableName");
        Answer answer = list(ask, "Tables");
        int count = 0;
        for (StoredTable table : account.tablesFrom(start == null ? "" : untoken(start))) {
            if (!filter.test(name -> name.equals("TableName") ? table.name : null)) continue;
            if (count == top) {
                answer.header("x-ms-continuation-NextTableName", token(table.name));
                break;
            }
            answer.append((count++ > 0 ? "," : "") + tableJson(table));
        }
        return answer.append("]}");
    }

    static String tableJson(StoredTable table) {
        return "{\"TableName\":\"" + table.name + "\"}";
    }

    private static Answer list(Ask ask, String name) {
        return Answer.json(200, (metadata(ask) ? METADATA + name + "\"," : "{") + "\"value\":[");
    }

    private static Seek resume(Ask ask, Seek seek, boolean backwards) {
        String partition = ask.parameter("NextPartitionKey");
        String row = ask.parameter("NextRowKey");
        if (partition == null) {
            if (row != null) throw Refusal.invalid("NextRowKey needs NextPartitionKey.");
            return seek;
        }
        if (row == null) {
            String key = untoken(partition);
            return backwards ? seek.through(new Key(key, "\uffff".repeat(1024))) : seek.from(new Key(key, ""));
        }
        Key next = new Key(untoken(partition), untoken(row));
        return backwards ? seek.through(next) : seek.from(next);
    }

    private static String token(String key) {
        String text = Base64.getEncoder().encodeToString(key.getBytes(UTF_8)).replace('=', '-');
        return "1!" + text.length() + "!" + text;
    }

    private static String untoken(String token) {
        try {
            String text = token.substring(token.lastIndexOf('!') + 1);
            String key = new String(Base64.getDecoder().decode(text.replace('-', '=')), UTF_8);
            if (token(key).equals(token)) return key;
        } catch (IllegalArgumentException e) {
            // Refused below, like any other token that this service did not make.
        }
        throw Refusal.invalid("The continuation token is not valid.");
    }

    private static int top(Ask ask) {
        String top = requireNonNullElse(ask.parameter("$top"), "1000");
        if (!top.matches("[1-9]\\d{0,2}|1000")) throw Refusal.invalid("$top must be from 1 to 1000.");
        return Integer.parseInt(top);
    }

    private static @Nullable List<String> select(Ask ask) {
        String select = ask.parameter("$select");
        if (select == null || select.isEmpty() || select.equals("*")) return null;
        List<String> names = Stream.of(select.split(",", -1)).map(String::strip).toList();
        if (names.size() > 255) throw Refusal.invalid("$select names more than 255 properties.");
        return names;
    }

    private static boolean metadata(Ask ask) {
        return !ask.format().contains("nometadata");
    }
}
