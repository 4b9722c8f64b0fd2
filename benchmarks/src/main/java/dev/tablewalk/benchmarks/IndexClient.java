package dev.tablewalk.benchmarks;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.mapper.CopyKey;
import dev.tablewalk.mapper.Field;
import dev.tablewalk.mapper.Index;
import dev.tablewalk.mapper.MappedBulkWriter;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import dev.tablewalk.mapper.Unique;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Tablewalk's side of the benchmarks of indexes and lookups. */
public final class IndexClient extends Client {
    record Member(
            @PartitionKey String club,
            @RowKey String id,
            @Unique String email,
            @Index String city,
            @Index Set<String> roles,
            @CopyKey("byTeam") String team) {}

    record Plain(@PartitionKey String club, @RowKey String id, String email, String text) {}

    record WithIndex(
            @PartitionKey String club,
            @RowKey String id,
            @Index String email,
            String text) {}

    record WithUnique(
            @PartitionKey String club,
            @RowKey String id,
            @Unique String email,
            String text) {}

    /** Two fields of the rows that the service makes up. */
    record Customer(
            @PartitionKey String partition,
            @RowKey String row,
            @Index String city,
            @Unique UUID id) {}

    private static final int MEMBERS = 5000;
    private static final int PER_VALUE = 200;
    private static final int PARTITIONS = 100;

    private @Nullable Table table;
    private @Nullable MappedTable<Member> members;

    private IndexClient() {}

    public static void main(String[] args) throws Exception {
        new IndexClient().measure(args);
    }

    @Override
    void run(String job, String connectionString, int size) {
        if (table == null) {
            table = TableService.fromConnectionString(connectionString).table("rows");
        }
        if (members == null) members = MappedTable.of(table, Member.class);
        Table all = table;
        switch (job) {
            case "members" -> seed(members);
            case "get" -> add(members.get("c", "m7").orElseThrow().hashCode());
            case "findBy" ->
                add(members.findBy(Field.of(Member::email), "m7@example.com")
                        .orElseThrow()
                        .hashCode());
            case "queryBy" ->
                rows = members.queryBy(Field.of(Member::city), "city3")
                        .page(size)
                        .rows()
                        .size();
            case "byCopy" ->
                rows = members.partition("c")
                        .by("byTeam")
                        .with("team3")
                        .query()
                        .page(size)
                        .rows()
                        .size();
            case "insert" ->
                add(members.insert(member(UUID.randomUUID().toString(), 0)).length());
            case "plainLoad" ->
                load(all, Plain.class, size, (club, id) -> new Plain(club, id, mail(id), "x".repeat(100)));
            case "indexLoad" ->
                load(all, WithIndex.class, size, (club, id) -> new WithIndex(club, id, mail(id), "x".repeat(100)));
            case "uniqueLoad" ->
                load(all, WithUnique.class, size, (club, id) -> new WithUnique(club, id, mail(id), "x".repeat(100)));
            case "build" ->
                rows = MappedTable.of(all, Customer.class).indexes().build().rows();
            default -> throw new IllegalArgumentException(job);
        }
    }

    private static String mail(String id) {
        return id + "@example.com";
    }

    private static Member member(String id, int group) {
        return new Member("c", id, mail(id), "city" + group, Set.of("reader", "role" + group), "team" + group);
    }

    private static void seed(MappedTable<Member> table) {
        try (MappedBulkWriter<Member> out = table.bulkWriter()) {
            for (int i = 0; i < MEMBERS; i++) out.insert(member("m" + i, i / PER_VALUE));
        }
        table.indexes().build();
    }

    private <T> void load(Table table, Class<T> type, int size, BiFunction<String, String, T> maker) {
        try (MappedBulkWriter<T> out = MappedTable.of(table, type).bulkWriter()) {
            for (int n : shuffled(size)) out.upsert(maker.apply("p" + n % PARTITIONS, "r" + n));
            out.flush();
            rows = out.written();
        }
    }
}
