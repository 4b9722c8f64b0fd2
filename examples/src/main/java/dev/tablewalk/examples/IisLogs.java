package dev.tablewalk.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.CopyKey;
import dev.tablewalk.mapper.MappedTable;
import dev.tablewalk.mapper.PartitionKey;
import dev.tablewalk.mapper.RowKey;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Loads W3C logs from IIS, and answers "the newest 20" and "this hour, on all sites" without a table scan. */
public final class IisLogs {
    // snippet: hit
    public record Hit(
            @PartitionKey String site,
            @RowKey(order = 1, descending = true) Instant at,
            @RowKey(order = 2) String tieBreaker,
            @CopyKey("byPath") @Nullable String path,
            @Nullable Integer status,
            @Nullable String userAgent) {}
    // end

    /** Escaping can triple a path's length, and a key has to stay within 512 characters. */
    private static final int MAX_PATH = 120;

    private final MappedTable<Hit> hits;

    public IisLogs(Table table) {
        hits = MappedTable.of(table, Hit.class);
    }

    public static void main(String[] args) throws IOException {
        try (Sandbox sandbox = new Sandbox("hits", attempt -> {});
                BufferedReader log = madeUpLog()) {
            IisLogs logs = new IisLogs(sandbox.table);
            Sandbox.OUT.println(
                    "Loaded " + logs.load("u_ex240229.log", log, Sandbox.OUT::println) + " hits. The newest 20:");
            logs.newest(20).forEach(hit -> Sandbox.OUT.println("  " + hit.at() + " " + hit.site() + " " + hit.path()));
            Sandbox.OUT.println("From 13:00 to 14:00: "
                    + logs.hourOf(Instant.parse("2024-02-29T13:30:00Z")).count() + " hits");
        }
    }

    static BufferedReader madeUpLog() {
        return new BufferedReader(
                new InputStreamReader(requireNonNull(IisLogs.class.getResourceAsStream("made-up.log")), UTF_8));
    }

    /** Returns the number of hits. Loading a file again changes nothing; lines that cannot be read go to {@code rejects}. */
    public int load(String fileName, BufferedReader log, Consumer<String> rejects) throws IOException {
        List<String> fields = List.of();
        int loaded = 0;
        int number = 0;
        for (String text = log.readLine(); text != null; text = log.readLine()) {
            number++;
            String line = text.replace("\ufeff", "").strip();
            // IIS writes a new header whenever it restarts, and the columns may change with it.
            if (line.startsWith("#Fields:")) {
                fields = List.of(line.substring("#Fields:".length()).strip().split("\\s+"));
            }
            if (line.isEmpty() || line.startsWith("#")) continue;
            try {
                // Identical lines are separate hits, and their place in the file tells them apart.
                hits.upsert(parse(
                        fields,
                        line,
                        DigestUtils.sha256Hex(fileName + "\n" + number + "\n" + line)
                                .substring(0, 16)));
                loaded++;
            } catch (IllegalArgumentException | DateTimeException e) {
                rejects.accept(fileName + ", line " + number + ": " + e.getMessage());
            }
        }
        return loaded;
    }

    private static Hit parse(List<String> fields, String line, String tieBreaker) {
        String[] cells = line.split("\\s+", -1);
        if (cells.length != fields.size()) {
            throw new IllegalArgumentException("it has " + cells.length + " values for " + fields.size() + " fields");
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < cells.length; i++) {
            if (!cells[i].equals("-")) values.put(fields.get(i), cells[i]);
        }
        String path = values.get("cs-uri-stem");
        String status = values.get("sc-status");
        if (path != null && path.length() > MAX_PATH) {
            throw new IllegalArgumentException("its path is over " + MAX_PATH + " characters");
        }
        return new Hit(
                values.getOrDefault("s-sitename", "default"),
                Instant.parse(values.get("date") + "T" + values.get("time") + "Z"),
                tieBreaker,
                path,
                status == null ? null : Integer.valueOf(status),
                values.get("cs(User-Agent)"));
    }

    // snippet: newest
    public Query<Hit> newest(int count) {
        return hits.mergePartitions(sites()).query().limit(count);
    }

    public Query<Hit> hourOf(Instant time) {
        Instant start = time.truncatedTo(ChronoUnit.HOURS);
        return hits.mergePartitions(sites())
                .rowKeyBetween(start, start.plusSeconds(3600).minusNanos(100));
    }
    // end

    /** Paths hold slashes, which keys forbid; the copy's key escapes them. */
    public Query<Hit> under(String site, String pathPrefix) {
        return hits.partition(site).by("byPath").rowKeyPrefix(pathPrefix);
    }

    private List<String> sites() {
        return StreamSupport.stream(hits.partitionKeys(String.class).spliterator(), false)
                .toList();
    }
}
