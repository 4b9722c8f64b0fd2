package dev.tablewalk.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.TableService;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.BackupJob;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest extends SqlFixture {
    @BeforeEach
    void seed() {
        for (int i = 0; i < 300; i++) {
            server.put(
                    "orders",
                    List.of("asia", "eu", "us").get(i % 3),
                    "%03d".formatted(i),
                    Map.of("Status", i % 2 == 0 ? "open" : "done", "Total", i, "CustomerId", i % 5, "Note", "n"));
        }
        for (int i = 0; i < 5; i++) {
            server.put("customers", "c", "c" + i, Map.of("CustomerId", (long) i, "Name", "name" + i));
        }
    }

    @Test
    void theGuidesExampleWorks() {
        Map<String, Long> totals = new TreeMap<>();
        // snippet: sqlQuery
        String statement = "select Status, sum(Total) as total from orders where PartitionKey = ? group by Status";
        try (SqlResult result = Sql.over(service).query(statement, "eu")) {
            for (SqlRow row : result) totals.put(row.getString("Status"), row.getLong("total"));
        }
        // end
        assertThat(totals).isEqualTo(Map.of("open", 7550L, "done", 7400L));
    }

    @Test
    void itJoinsGroupsAndRanks() {
        assertThat(rows("""
                select name, count(*), rank() over (order by sum(total) desc)
                from ORDERS join customers using (CustomerId) group by 1 order by 3 limit 2; -- the best
                """)).containsExactly(List.of("name4", 60L, 1L), List.of("name3", 60L, 2L));
        assertThat(server.requests()).allMatch(request -> request.method().equals("GET"));
        assertThat(column("summarize customers;")).contains("Name");
    }

    @Test
    void onlyTheKeysAndColumnsThatAreNeededAreRead() {
        String statement = "select sum(total) from orders o where o.PartitionKey = 'eu' and RowKey between '100' and ?";
        assertThat(sql.explain(statement, "110")).isEqualTo("""
                orders
                  rows: PartitionKey = 'eu' and RowKey >= '100' and RowKey <= '110'
                  columns: PartitionKey, RowKey, Timestamp, Total""");
        assertThat(server.requests()).hasSize(1);
        long examined = server.rowsExamined();
        assertThat(column(statement, "110")).containsExactly(BigInteger.valueOf(100 + 103 + 106 + 109));
        assertThat(server.rowsExamined() - examined).isLessThan(12);
        List<String> projections = new CopyOnWriteArrayList<>();
        OkHttpClient watching = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    projections.add(chain.request().url().queryParameter("$select"));
                    return chain.proceed(chain.request());
                })
                .build();
        rows(
                Sql.over(TableService.builder()
                        .connectionString(server.connectionString())
                        .httpClient(watching)
                        .build()),
                statement,
                "110");
        assertThat(projections.get(projections.size() - 1)).contains("Total").doesNotContain("Note");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            from orders where PartitionKey in ('eu', 'us') | PartitionKey = 'eu';PartitionKey = 'us'
            from orders where PartitionKey like 'e%' | PartitionKey >= 'e' and PartitionKey < 'f'
            from orders where 'eu' < PartitionKey or PartitionKey = 'eu' | PartitionKey >= 'eu'
            from orders where PartitionKey = 'eu' and PartitionKey = 'us' | none
            from orders where PartitionKey = 'eu' or Total = 1 | all
            from orders where PartitionKey collate nocase = 'EU' | all
            from orders where PartitionKey in ('eu', 'US' collate nocase) | all
            from orders where PartitionKey > 'é' | all
            from orders where PartitionKey = 'eu' using sample 5 | all
            from orders t(RowKey, PartitionKey) where PartitionKey = '001' | all
            from orders a join orders b using (PartitionKey) where PartitionKey = 'eu' | PartitionKey = 'eu'
            from orders a left join orders b on a.PartitionKey = 'eu' and b.PartitionKey = 'us' | all
            with orders as (from orders where PartitionKey = 'eu') from orders | PartitionKey = 'eu'
            """)
    void conditionsBecomeRangesWhereThatIsSafe(String statement, String ranges) {
        assertThat(sql.explain(statement)
                        .lines()
                        .filter(line -> line.contains("rows: "))
                        .map(line -> line.substring(8)))
                .containsExactly(ranges.split(";"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select * from ordrs | There is no table ordrs. Did you mean orders?
            select * from order_items | There is no table order_items
            select Stauts from orders | has a column Stauts. Did you mean Status?
            select o.Stauts from orders o | has a column Stauts. Did you mean Status?
            select 1 from orders join customers using (CustomerNo) | Did you mean CustomerId?
            selec 1 | syntax error at or near "selec"
            delete from orders | Only a SELECT
            install httpfs | Only a SELECT
            copy (select 1) to 'out.csv' | Only a SELECT
            select 1; select 2 | one statement
            from read_csv('in.csv') | cannot use read_csv()
            from 'in.csv' | There is no table in.csv
            from query_table('orders') | cannot use query_table()
            select ? | has 1 parameters
            select 1 from orders where Timestamp > '2024-01-01T10:00:00+02:00' | Times are in UTC
            select '2024/1/1 10:00:00+02:00:00'::timestamp | Times are in UTC
            select timestamp_ns '2024-01-01' < '9999-12-31' | ::timestamp
            select case when i = 900000 then error('late') else i end from range(1000000) r(i) | late
            """)
    void aMistakeIsNamed(String statement, String message) {
        assertThatThrownBy(() -> rows(statement))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("_answer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"select Status, Total from orders group by 1", "select summ(Total) from orders"})
    void aMistakeThatNoRowCanMendIsFoundBeforeTheScan(String statement) {
        assertThatThrownBy(() -> rows(statement)).isInstanceOf(SqlException.class);
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void valuesGoInAndComeOutWithTheirTypes() {
        Map<String, Object> values = Map.of(
                "S",
                "o'k\0😀",
                "L",
                Long.MIN_VALUE,
                "D",
                Double.NaN,
                "B",
                true,
                "G",
                UUID.randomUUID(),
                "X",
                new byte[] {0, -1},
                "Fine",
                Instant.parse("1969-03-09T02:30:00.1234567Z"),
                "Old",
                Instant.parse("1601-01-01T00:00:00.000001Z"));
        server.put("typed", "p", "r", values);
        values.forEach(
                (name, value) -> assertThat(column("select " + name + " from typed where " + name + " = ?", value))
                        .containsExactly(value));
        assertThat(column(
                        "select count(*) from typed where Timestamp > now() - interval 1 hour and Old < current_timestamp and Timestamp <= ?",
                        Instant.now()))
                .containsExactly(1L);
        assertThat(
                        rows(
                                "select [1, 2], interval 1 day, 1.50, date '2024-02-29', null, '2024-01-01T10:00:00+02:00'::timestamptz::timestamp"))
                .containsExactly(Arrays.asList(
                        "[1,2]",
                        "1 day",
                        new BigDecimal("1.50"),
                        LocalDate.of(2024, 2, 29),
                        null,
                        Instant.parse("2024-01-01T08:00:00Z")));
        try (SqlResult result = sql.query("select L, null n from typed")) {
            SqlRow row = result.iterator().next();
            assertThat(row.find("N", Long.class)).isEmpty();
            assertThatThrownBy(() -> row.getInt("L")).hasMessageContaining("cannot hold");
            assertThatThrownBy(() -> row.getLong("n")).hasMessageContaining("NULL");
        }
    }

    @Test
    void aColumnsTypeHoldsTheLastRowToo() {
        for (int i = 0; i < 2500; i++) {
            server.put(
                    "mixed",
                    "p",
                    "a" + i,
                    Map.of("A", 1, "B", 1, "C", 0.5, "T", Instant.parse("1601-01-01T00:00:00Z")));
        }
        server.put(
                "mixed",
                "p",
                "z",
                Map.of(
                        "A",
                        Long.MAX_VALUE,
                        "B",
                        0.5,
                        "C",
                        Long.MAX_VALUE,
                        "T",
                        Instant.parse("2024-01-01T00:00:00.0000001Z"),
                        "Rare",
                        "yes"));
        assertThat(rows("select A, B, C, T, rare from mixed order by RowKey desc limit 2"))
                .containsExactly(
                        List.of(Long.MAX_VALUE, 0.5, "9223372036854775807", "2024-01-01T00:00:00.0000001Z", "yes"),
                        Arrays.asList(1L, 1.0, "0.5", "1601-01-01T00:00:00.0000000Z", null));
        assertThat(notices).anyMatch(notice -> notice.startsWith("C of mixed is text"));
    }

    @Test
    void namesThatDifferOnlyInCaseStayApart() {
        server.put("twins", "p", "r", Map.of("Name", "upper", "name", "lower", "partitionKey", "own"));
        assertThat(column("select Name from twins")).containsExactly("upper");
        assertThat(column("select name from twins")).containsExactly("lower");
        assertThat(rows("select Name, \"name@2\", PartitionKey, \"partitionKey@2\" from twins"))
                .containsExactly(List.of("upper", "lower", "p", "own"));
        assertThatThrownBy(() -> rows("select Name, name from twins")).hasMessageContaining("\"name@2\"");
        assertThatThrownBy(() -> rows("from twins where partitionKey = 'own'"))
                .hasMessageContaining("\"partitionKey@2\"");
    }

    @Test
    void anEmptyRangeOrTableStillHasItsColumns() {
        service.table("empty").create();
        assertThat(rows("select count(*), sum(Total) from orders where PartitionKey = 'none' and Status = 'open'"))
                .containsExactly(Arrays.asList(0L, null));
        assertThat(rows("select count(*), max(Total) from empty where Status = 'open'"))
                .containsExactly(Arrays.asList(0L, null));
        assertThatThrownBy(() -> rows("select Totl from orders where PartitionKey = 'none'"))
                .hasMessageContaining("Did you mean Total?");
    }

    @Test
    void copiesDoNotCount() {
        server.put("customers", "c", "~copy!byName!x!c0", Map.of("Name", "name0"));
        assertThat(column("select count(*) from customers")).containsExactly(5L);
    }

    @Test
    void aBackupAnswersAsTheTableDid() {
        String statement =
                "select Status, sum(Total) from Orders where PartitionKey in ('eu', 'us') group by 1 order by 1";
        BackupJob.of(service.table("orders"), folder).run();
        Instant then = Backup.latest(folder, "orders").time();
        List<List<Object>> before = rows(statement);
        service.table("orders").deleteIfExists("eu", "001");
        BackupJob.of(service.table("orders"), folder).run();
        assertThat(rows(Sql.overBackups(folder, then), statement)).isEqualTo(before);
        assertThat(rows(Sql.overBackups(folder), statement))
                .isEqualTo(rows(statement))
                .isNotEqualTo(before);
        assertThatThrownBy(() -> rows(Sql.overBackups(folder), "from order1"))
                .hasMessageContaining("Did you mean orders?");
    }

    @Test
    void aFailedReadGivesNoAnswer() {
        Sql failing = sql.pageSize(10).parallelism(1).onProgress(progress -> {
            if (progress.rows() > 0 && service.table("orders").exists()) {
                service.table("orders").delete();
            }
        });
        assertThatThrownBy(() -> rows(failing, "select count(*) from orders"))
                .isInstanceOf(TableNotFoundException.class);
    }

    @Test
    void aLongStatementCanBeCancelled() {
        long end = System.nanoTime() + Duration.ofSeconds(1).toNanos();
        assertThatThrownBy(() -> rows(
                        sql.cancelWhen(() -> System.nanoTime() > end),
                        "select sum(hash(i)) from range(1000000000000) r(i)"))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void anAnswerLargerThanTheMemorySpills() {
        try (SqlResult result = sql.maxMemoryBytes(64 << 20)
                .query("select repeat(i::varchar, 40) from range(500000) r(i) order by i desc")) {
            assertThat(result.size()).isEqualTo(500_000);
            assertThat(result.iterator().next().values()).containsExactly("499999".repeat(40));
        }
    }

    @Test
    void theGuidesWayToLocalTimeWorks() {
        server.put("times", "p", "r", Map.of("Placed", Instant.parse("2024-02-29T12:00:00.0000001Z")));
        assertThat(column("select hour((Placed at time zone 'UTC') at time zone 'Europe/Paris') from times"))
                .containsExactly(13L);
    }

    /** SQL looks for a name that a subquery's table lacks in the outer query. Here a table seems to lack whatever no row that was read has. */
    @Test
    void aSubqueryNeverTakesTheOuterColumnByAccident() {
        service.table("empty").create();
        for (int i = 0; i < 1200; i++) {
            server.put("late", "p", "%04d".formatted(i), i < 1100 ? Map.of() : Map.of("CustomerId", 1));
        }
        server.put("flags", "banned", "r", Map.of("CustomerId", 1));
        server.put("flags", "config", "r", Map.of());
        String count = "select count(*) from customers c where ";
        assertThat(column(count + "CustomerId in (select CustomerId from flags where PartitionKey = 'config')"))
                .containsExactly(0L);
        assertThat(column(count + "customerid in (select customerid from late)"))
                .containsExactly(1L);
        assertThat(column(count + "CustomerId in (select CustomerId from empty)"))
                .containsExactly(0L);
        assertThat(column(count + "not exists (select 1 from empty e where e.CustomerId = c.CustomerId)"))
                .containsExactly(5L);
        assertThat(column(count + "exists (select 1 from late l where l.customerid = c.CustomerId)"))
                .containsExactly(1L);
        assertThatThrownBy(() -> rows(count + "CustomerId in (select CustomerId from late where RowKey < '0005')"))
                .hasMessageContaining("No row that was read of late has a column CustomerId");
        assertThat(
                        column(
                                "select list_transform([1], lambda x: x + Total)[1] n, current_date, Status.upper() from orders where n = 8"))
                .containsExactly(8L);
    }

    @Test
    void aListOfPartitionsIsReadByOneScan() {
        for (int i = 0; i < 1000; i++) server.put("listed", "p" + i, "r", Map.of());
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        RequestListener counter = new RequestListener() {
            @Override
            public void onAttemptStart(String operation, String table) {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
            }

            @Override
            public void onAttempt(Attempt attempt) {
                running.decrementAndGet();
            }
        };
        String keys =
                IntStream.range(0, 10_000).mapToObj(i -> "'p" + 100 * i + "'").collect(Collectors.joining(","));
        try (TableService counted = TableService.builder()
                .connectionString(server.connectionString())
                .listener(counter)
                .build()) {
            assertThat(rows(Sql.over(counted), "select count(*) from listed where PartitionKey in (" + keys + ")"))
                    .containsExactly(List.of(10L));
        }
        assertThat(server.rowsExamined()).isLessThan(20);
        assertThat(most.get()).isGreaterThan(1);
    }

    @Test
    void numbersThatAreStoredAsTextGetANote() {
        server.put("accounts", "p", "1", Map.of("Balance", "95.00", "Zip", "01234"));
        server.put("accounts", "p", "20", Map.of("Balance", "105.00", "Zip", "99501"));
        assertThat(column("select max(Balance::decimal(18, 2))::double from accounts where Zip <> '' and RowKey <> ''"))
                .containsExactly(105.0);
        notices.clear();
        column("select max(Balance), max(Zip), max(RowKey) from accounts");
        assertThat(notices).singleElement().asString().contains("Balance", "::decimal");
    }
}
