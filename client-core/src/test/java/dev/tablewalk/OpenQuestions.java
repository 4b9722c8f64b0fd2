package dev.tablewalk;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Observes what Microsoft does not document and the client depends on, in an empty table. Each question is put to the service with
 * a raw filter or a plain write, and then the client is checked on the same rows. No answer holds a key, a URL or a message of the service.
 */
record OpenQuestions(Table table, int rowsToScan) {
    /** {@code eitherWay} says what would follow from the other answer. */
    record Answer(String question, String observed, boolean clientRight, String eitherWay) {}

    List<Answer> ask() {
        return List.of(
                otherTypes(),
                negation(),
                keyOrder(),
                longestKey(),
                longestUrl(),
                manyComparisons(),
                repeatedEtags(),
                scanRate());
    }

    static String report(List<Answer> answers) {
        return answers.stream()
                .map(answer -> "%s: %s%n  Client: %s here. Right either way: %s%n"
                        .formatted(
                                answer.question,
                                answer.observed,
                                answer.clientRight ? "right" : "WRONG",
                                answer.eitherWay))
                .collect(Collectors.joining());
    }

    /** A refusal is an answer too. */
    private static String attempt(Supplier<?> request) {
        try {
            return request.get().toString();
        } catch (TableException e) {
            return "refused with " + e.status();
        }
    }

    private String matches(String partition, String filter) {
        return attempt(() ->
                table.query().partition(partition).where(Filter.raw(filter)).count() > 0 ? "matches" : "no match");
    }

    private boolean isRight(Filter filter, Entity row) {
        return attempt(() -> table.query()
                        .partition(row.partitionKey())
                        .where(filter)
                        .count())
                .equals(filter.matches(row) ? "1" : "0");
    }

    private Answer otherTypes() {
        Entity row = Entity.builder("types", "r")
                .set("Int", 1000)
                .set("Long", 1000L)
                .set("Time", Instant.parse("2024-01-01T00:00:00Z"))
                .build();
        table.upsert(row);
        List<String> filters = List.of("Int lt 5L", "Int gt 5L", "Long gt 5", "Time lt '2020'");
        return new Answer(
                "A literal of another type",
                filters.stream()
                        .map(filter -> filter + " " + matches("types", filter))
                        .collect(Collectors.joining("; ")),
                filters.stream().allMatch(filter -> isRight(Filter.parse(filter), row)),
                "yes, for typed filters, whose rows it checks.");
    }

    private Answer negation() {
        Entity row = Entity.builder("not", "r").build();
        table.upsert(row);
        return new Answer(
                "not (...) on an absent property",
                matches("not", "not (Absent eq 1)"),
                isRight(Filter.parse("not (Absent eq 1)"), row),
                "yes. It asks once, and without a match it checks negations itself.");
    }

    Answer keyOrder() {
        List<String> keys = List.of("B", "_", "a", "z", "é", "営", "😀", "\ue000", "\ufffd");
        keys.forEach(key -> table.upsert(Entity.builder("order", key).build()));
        Query<String> all = table.query().partition("order").pageSize(2).map(Entity::rowKey);
        String observed = attempt(() -> all.stream().toList().equals(keys) ? "by UTF-16 code unit" : "another order");
        boolean rangesRight = keys.stream()
                .allMatch(key -> attempt(
                                () -> all.where(Filter.ge("RowKey", key)).count())
                        .equals("" + (keys.size() - keys.indexOf(key))));
        return new Answer(
                "Key order beyond ASCII",
                observed,
                rangesRight && attempt(() -> all.scan().count()).equals("" + keys.size()),
                "yes, for an order by code point: ranges are right, and a parallel read is right or stops with an error.");
    }

    /** A row is made, rewritten and deleted as fast as one client can. That can show a repeat, but cannot rule one out. */
    private Answer repeatedEtags() {
        Entity row = Entity.builder("etag", "r").build();
        List<String> etags = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            etags.add(table.insert(row));
            etags.add(table.upsert(row));
            etags.addAll(table.transact(List.of(Write.upsert(row))));
            table.deleteIfExists("etag", "r");
        }
        int repeats = etags.size() - Set.copyOf(etags).size();
        return new Answer(
                "An ETag that repeats for one key",
                repeats + " in " + etags.size() + " writes",
                repeats == 0,
                "no. With a repeat, a write that was stopped could still commit, and an index could lack its row.");
    }

    private Answer longestKey() {
        List<String> observed = new ArrayList<>();
        int stored = 0;
        for (String key :
                List.of("k".repeat(512), "k".repeat(513), "k".repeat(1024), "営".repeat(512), "営".repeat(1024))) {
            String outcome = attempt(
                    () -> table.insert(Entity.builder("long", key).build()).isEmpty() ? "no ETag" : "stored");
            if (outcome.equals("stored")) stored++;
            observed.add(key.length() + (key.startsWith("k") ? " ASCII " : " CJK ") + outcome);
        }
        return new Answer(
                "The longest key",
                String.join("; ", observed),
                attempt(() -> table.query().partition("long").pageSize(1).scan().count())
                        .equals("" + stored),
                "yes. A key that is too long is refused with an error.");
    }

    private Answer longestUrl() {
        Entity row = Entity.builder("url", "r").set("Text", "x".repeat(32_000)).build();
        table.upsert(row);
        int longest = IntStream.of(4, 8, 12, 16, 24, 31, 48, 64)
                .takeWhile(kib -> matches("url", "Text ne '" + "y".repeat(kib * 1024) + "'")
                        .equals("matches"))
                .max()
                .orElse(0);
        return new Answer(
                "The longest URL",
                "a filter of " + longest + " KiB was the longest taken",
                isRight(Filter.eq("Text", row.getString("Text")), row),
                "yes. A typed filter is shortened, and a URL that is still too long is refused with an error.");
    }

    private Answer manyComparisons() {
        Entity row = Entity.builder("many", "r").set("N", 1).build();
        table.upsert(row);
        IntFunction<String> anyOf =
                count -> IntStream.range(0, count).mapToObj(n -> "N eq " + n).collect(Collectors.joining(" or "));
        return new Answer(
                "More than 15 comparisons",
                "16 " + matches("many", anyOf.apply(16)) + "; 100 " + matches("many", anyOf.apply(100)),
                isRight(Filter.parse(anyOf.apply(100)), row),
                "yes. A typed filter never sends more than 15.");
    }

    private Answer scanRate() {
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < rowsToScan; i++) {
                out.upsert(Entity.builder("scan" + i % 20, "r" + i).set("N", i).build());
            }
        }
        long start = System.nanoTime();
        long rows = table.query().partitions(KeyRange.prefix("scan")).scan().forEach(row -> {});
        return new Answer(
                "The rate of a short scan",
                String.format(
                        Locale.ROOT, "%,d rows at %,.0f a second", rows, rows * 1e9 / (System.nanoTime() - start)),
                rows == rowsToScan,
                "yes. A scan slows down when it is throttled.");
    }
}
