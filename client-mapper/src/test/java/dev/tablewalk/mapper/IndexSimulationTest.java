package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Eight writers fight over a few values beside repairers, on a {@link FaultyNetwork}. The tables are checked after every write. The seed fixes each
 * client's choices and faults, though not how their threads interleave. -Dsimulation.requests=200000 runs the long form.
 */
@ExtendWith(EmbeddedTableExtension.class)
class IndexSimulationTest {
    static final long SEED = Long.getLong("simulation.seed", 1);
    static final long LENGTH = Long.getLong("simulation.requests", 5000);
    static final Field<User, String> EMAIL = Field.of(User::email);
    static final Field<User, String> CITY = Field.of(User::city);

    record User(
            @PartitionKey String tenant,
            @RowKey String id,
            @Unique String email,
            @Index String city,
            @Unique(inPartition = true) String nick,
            String op) {}

    @Stamped
    record Account(
            @PartitionKey String bank,
            @RowKey String id,
            @Index long balance,
            String op) {}

    record PlainAccount(@PartitionKey String bank, @RowKey String id, long balance, String op) {}

    final String name = "t" + UUID.randomUUID().toString().replace("-", "");
    final AtomicInteger operations = new AtomicInteger();
    final Map<String, Integer> applied = new ConcurrentHashMap<>();
    final Map<String, String> reported = new ConcurrentHashMap<>();
    Table direct;

    @Test
    void noValueIsHeldTwiceAndNoRowLacksItsEntry(EmbeddedTableService server) throws Exception {
        fight(server.connectionString(), LENGTH);
    }

    @Test
    void transfersNeverChangeTheTotal(EmbeddedTableService server) throws Exception {
        transfer(server.connectionString(), LENGTH / 2);
    }

    @Test
    void theFightOnAzurite() throws Exception {
        fight(Azurite.connectionString(), LENGTH / 8);
    }

    @Test
    void theTransfersOnAzurite() throws Exception {
        transfer(Azurite.connectionString(), LENGTH / 12);
    }

    <T> MappedTable<T> create(String connectionString, Class<T> type) {
        direct = TableService.fromConnectionString(connectionString).table(name);
        MappedTable<T> mapped = MappedTable.of(direct, type);
        mapped.createIfMissing();
        return mapped;
    }

    void fight(String connectionString, long length) throws Exception {
        MappedTable<User> users = create(connectionString, User.class);
        List<BiConsumer<TableService, Random>> actors = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            AtomicReference<MappedTable<User>> own = new AtomicReference<>();
            actors.add((service, dice) -> write(
                    own.updateAndGet(old -> old != null ? old : MappedTable.of(service.table(name), User.class)),
                    dice));
        }
        actors.add((service, dice) -> repair(
                () -> MappedTable.of(service.table(name), User.class).indexes().repair()));
        actors.add((service, dice) ->
                repair(() -> removeStale(service.table(name), users.schema().mapping())));
        FaultyNetwork network = new FaultyNetwork(connectionString, body -> {
            count(body);
            requireEntries(users.schema().mapping());
        });
        network.run(SEED, length, actors);

        checkReports(network);
        for (User user : users.query()) {
            if (user.email() != null) {
                assertThat(users.findBy(EMAIL, user.email())).contains(user);
            }
            if (user.city() != null) {
                assertThat(users.queryBy(CITY, user.city())).contains(user);
            }
        }
        assertThat(users.indexes().repair().isSound()).isTrue();
        assertThat(users.indexes().verify().staleEntries()).isZero();
    }

    static void repair(Runnable job) {
        try {
            job.run();
        } catch (TableException | IllegalStateException e) {
            // It lost its reply too often, or a late copy of its own write took over its records.
        }
    }

    /** The step of a repair that can do harm, far more often than whole repairs come to it. */
    static void removeStale(Table table, SchemaMapping<User> schema) {
        for (Entity entry : table.indexTable().query()) {
            schema.indexes().stream()
                    .filter(index ->
                            entry.partitionKey().startsWith(index.keys().id()))
                    .forEach(index -> table.indexStore()
                            .removeStale(Map.of(
                                    index.entry(entry.key(), IndexEntry.ownerOf(entry)),
                                    entry.etag().orElseThrow())));
        }
    }

    void requireEntries(SchemaMapping<?> schema) {
        Map<EntityKey, EntityKey> owners = new HashMap<>();
        List<Entity> rows = direct.query().stream().toList();
        Stream.concat(
                        direct.indexTable().query().stream(),
                        schema.type() == User.class
                                ? direct.query().rowKeys(KeyRange.prefix(IndexEntry.MARKERS)).stream()
                                : Stream.empty())
                .forEach(entry -> owners.put(entry.key(), IndexEntry.ownerOf(entry)));
        for (Entity row : rows) {
            for (IndexMapping index : schema.indexes()) {
                index.keysOf(row)
                        .forEach(key -> assertThat(owners.get(key))
                                .as("the owner of %s among %s", key, rows)
                                .isEqualTo(row.key()));
            }
        }
    }

    static String maybe(Random dice, String... values) {
        int choice = dice.nextInt(values.length + 1);
        return choice == values.length ? null : values[choice];
    }

    void write(MappedTable<User> users, Random dice) {
        String tenant = "t" + dice.nextInt(2);
        String id = "u" + dice.nextInt(2);
        int way = dice.nextInt(9);
        String op = (way >= 6 ? "once" : "op") + operations.incrementAndGet();
        User user = new User(tenant, id, maybe(dice, "a", "b"), maybe(dice, "Oslo"), maybe(dice, "x", "y"), op);
        report(op, () -> {
            switch (way) {
                case 0 -> users.insert(user);
                case 1 -> users.upsert(user);
                case 2 -> users.overwrite(user);
                case 3 ->
                    users.patch(tenant, id)
                            .set(EMAIL, user.email())
                            .set(Field.of(User::op), op)
                            .run();
                case 4 -> {
                    users.deleteIfExists(tenant, id);
                    return false;
                }
                case 5 -> {
                    List<TableException> failures = new ArrayList<>();
                    try (MappedBulkWriter<User> out = users.bulkWriter((row, cause) -> {
                        if (row.equals(user)) failures.add(cause);
                    })) {
                        out.upsert(user);
                        out.upsert(new User(tenant, "other", maybe(dice, "a"), null, null, null));
                    }
                    if (!failures.isEmpty()) throw failures.get(0);
                }
                case 6 -> users.compute(tenant, id, old -> user);
                case 7 ->
                    users.inTransaction(tenant, tx -> {
                        tx.get("other");
                        tx.put(user);
                        return null;
                    });
                default -> {
                    Query<User> one = users.partition(tenant).with(id).query();
                    List<RuntimeException> failures = new ArrayList<>();
                    // A function that leaves its own result alone may be applied again, so this one does not.
                    UnaryOperator<User> change =
                            old -> old.equals(user) ? new User(tenant, id, null, null, null, op + "again") : user;
                    long changed = users.updateAll(one.scan(), change, (key, cause) -> failures.add(cause))
                            .changed();
                    if (!failures.isEmpty()) throw failures.get(0);
                    return changed == 1;
                }
            }
            return true;
        });
    }

    /** The action says whether it has written the operation's mark. */
    void report(String op, BooleanSupplier action) {
        try {
            if (action.getAsBoolean()) reported.put(op, "applied");
        } catch (OutcomeUnknownException | BulkWriteException e) {
            reported.put(op, "unknown");
        } catch (TableException e) {
            boolean crashed = Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                    .anyMatch(FaultyNetwork.Crash.class::isInstance);
            if (!crashed) reported.put(op, e instanceof UniqueValueException ? "taken" : "refused");
        }
    }

    void count(String body) {
        Pattern.compile("\"Op\":\"(\\w+)\"")
                .matcher(body)
                .results()
                .map(op -> op.group(1))
                .distinct()
                .forEach(op -> applied.merge(op, 1, Integer::sum));
    }

    void checkReports(FaultyNetwork network) {
        reported.forEach((op, outcome) -> assertThat(applied.getOrDefault(op, 0))
                .as("how often %s was applied, which was reported as %s", op, outcome)
                .isBetween(
                        outcome.equals("applied") ? 1 : 0,
                        outcome.equals("taken") || outcome.equals("refused")
                                ? 0
                                : op.startsWith("once") ? 1 : Integer.MAX_VALUE));
        Map<String, Long> tally = reported.values().stream()
                .collect(Collectors.groupingBy(outcome -> outcome, TreeMap::new, Collectors.counting()));
        System.out.println(network.requests + " requests, " + operations + " operations: " + tally);
        assertThat(tally).containsKey("applied");
    }

    void transfer(String connectionString, long length) throws Exception {
        MappedTable<Account> accounts = create(connectionString, Account.class);
        for (int i = 0; i < 6; i++) accounts.insert(new Account("bank", "a" + i, 100, null));
        Table plain = TableService.fromConnectionString(connectionString).table(name + "plain");
        plain.create();
        for (int i = 0; i < 6; i++) {
            MappedTable.of(plain, PlainAccount.class).insert(new PlainAccount("bank", "a" + i, 100, null));
        }

        BiConsumer<TableService, Random> stamped = (service, dice) ->
                move(MappedTable.of(service.table(name), Account.class), dice, Account::balance, Account::new);
        BiConsumer<TableService, Random> unstamped = (service, dice) -> move(
                MappedTable.of(service.table(name + "plain"), PlainAccount.class),
                dice,
                PlainAccount::balance,
                PlainAccount::new);
        BiConsumer<TableService, Random> auditor = (service, dice) -> report("audit", () -> {
            long total = MappedTable.of(service.table(name), Account.class)
                    .inTransaction(
                            "bank",
                            tx -> IntStream.range(0, 6)
                                    .mapToLong(
                                            i -> tx.get("a" + i).orElseThrow().balance())
                                    .sum());
            assertThat(total).isEqualTo(600);
            return false;
        });
        FaultyNetwork network = new FaultyNetwork(connectionString, body -> {
            count(body);
            requireEntries(accounts.schema().mapping());
            for (Table bank : List.of(direct, plain)) {
                assertThat(bank.query().stream()
                                .mapToLong(row -> row.getLong("Balance"))
                                .sum())
                        .isEqualTo(600);
            }
        });
        network.run(
                SEED,
                length,
                List.of(stamped, stamped, stamped, stamped, stamped, unstamped, unstamped, unstamped, auditor));
        checkReports(network);
    }

    interface AccountMaker<T> {
        T make(String bank, String id, long balance, String op);
    }

    <T> void move(MappedTable<T> accounts, Random dice, ToLongFunction<T> balance, AccountMaker<T> maker) {
        int from = dice.nextInt(6);
        int to = (from + 1 + dice.nextInt(5)) % 6;
        int amount = 1 + dice.nextInt(9);
        String op = "once" + operations.incrementAndGet();
        report(
                op,
                () -> accounts.inTransaction("bank", tx -> {
                    tx.put(maker.make(
                            "bank",
                            "a" + from,
                            balance.applyAsLong(tx.get("a" + from).orElseThrow()) - amount,
                            op));
                    tx.put(maker.make(
                            "bank",
                            "a" + to,
                            balance.applyAsLong(tx.get("a" + to).orElseThrow()) + amount,
                            op));
                    return true;
                }));
    }
}
