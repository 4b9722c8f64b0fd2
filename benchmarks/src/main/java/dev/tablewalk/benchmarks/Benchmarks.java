package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.DATA_TABLES;
import static dev.tablewalk.benchmarks.Rig.Side.LEGACY;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.Piece;
import dev.tablewalk.Query;
import dev.tablewalk.TableService;
import dev.tablewalk.benchmarks.Rig.Result;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Runs the benchmarks that its argument names, or "all", and prints Markdown tables. */
public final class Benchmarks {
    private static final String ALL =
            "read,cold,scan,split,load,growth,command,export,single,capacityScan,capacityFlatOut,capacityLoad,sharing,chance,beside2000,beside6000,beside20000,jump2000,jump6000,jump20000,capped,large,loop,capacityLoop,selective,capacitySelective,getAll,migration,checkpoint,mappedLoad,indexTrips,indexLoad,indexBuild,questions,questionsLarge,describe,undo,undoLarge,rekey,rekeyLarge,serve,serveLarge";
    /** After a name, this chooses the second model of capacity. */
    private static final String IN_WINDOWS = ":windows";

    private static final int ROWS = 500_000;
    private static final String HEAP = "256m";

    private final Rig rig;

    private Benchmarks(Rig rig) {
        this.rig = rig;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try (Rig rig = new Rig()) {
            Benchmarks run = new Benchmarks(rig);

            QueryBenchmarks queries = new QueryBenchmarks(rig);
            for (String given : args[0].replace("all", ALL).split(",", -1)) {
                String name = given.replace(IN_WINDOWS, "");
                String model = given.endsWith(IN_WINDOWS) ? "windows" : "capacity";
                LiveBenchmarks live = new LiveBenchmarks(rig, model);
                PaceBenchmarks pace = new PaceBenchmarks(rig, model);
                switch (name) {
                    case "read" -> run.read();
                    case "cold" -> run.cold();
                    case "scan" -> run.scan();
                    case "load" -> run.load();
                    case "growth" -> run.growth();
                    case "split" -> run.split();
                    case "export" -> run.export();
                    case "command" -> run.command();
                    case "single" -> live.single();
                    case "capacityScan" -> live.readUnderCapacity("usualScan");
                    case "capacityFlatOut" -> live.readUnderCapacity("flatScan");
                    case "beside2000", "beside6000", "beside20000" ->
                        pace.besideApplication(Integer.parseInt(name.substring("beside".length())));
                    case "jump2000", "jump6000", "jump20000" ->
                        pace.loadJump(Integer.parseInt(name.substring("jump".length())));
                    case "chance" -> pace.refusalsByChance();
                    case "capacityLoop" -> live.readUnderCapacity("timedLoop");
                    case "capacitySelective" -> live.searchUnderCapacity();
                    case "loop" -> queries.loop();
                    case "selective" -> queries.selective();
                    case "getAll" -> queries.getAll();
                    case "capacityLoad" -> live.loadUnderCapacity();
                    case "sharing" -> pace.eightProcesses();
                    case "capped" -> live.besidePointReads();
                    case "migration" -> new MigrationBenchmarks(rig).run();
                    case "checkpoint" -> new WriteBenchmarks(rig).checkpoint();
                    case "mappedLoad" -> new WriteBenchmarks(rig).mappedLoad();
                    case "indexTrips" -> new IndexBenchmarks(rig).calls();
                    case "indexLoad" -> new IndexBenchmarks(rig).load();
                    case "indexBuild" -> new IndexBenchmarks(rig).build();
                    case "questions" -> new QuestionBenchmarks(rig).againstAScan(1_000_000, 3);
                    case "questionsLarge" -> new QuestionBenchmarks(rig).againstAScan(10_000_000, 1);
                    case "describe" -> new QuestionBenchmarks(rig).describe();
                    case "undo" -> new RecoveryBenchmarks(rig).undo(300_000, 3);
                    case "undoLarge" -> new RecoveryBenchmarks(rig).undo(3_000_000, 1);
                    case "rekey" -> new RecoveryBenchmarks(rig).rekey(300_000);
                    case "rekeyLarge" -> new RecoveryBenchmarks(rig).rekey(3_000_000);
                    case "serve" -> new RecoveryBenchmarks(rig).serve(300_000, true);
                    case "serveLarge" -> new RecoveryBenchmarks(rig).serve(5_000_000, false);
                    case "large" -> live.largeRows();
                    default ->
                        throw new IllegalArgumentException(
                                "Unknown benchmark " + name + "; there are " + ALL + " and all");
                }
            }
        }
    }

    private void read() throws IOException, InterruptedException {
        rig.tell("load MID_SIZED_PARTITIONS " + ROWS);
        Map<String, Result> results = new LinkedHashMap<>();
        Result peer = rig.run(DATA_TABLES, HEAP, "read", ROWS, 2, 3);
        results.put("azure-data-tables", peer);
        results.put("azure-storage", rig.run(LEGACY, HEAP, "read", ROWS, 2, 3).agreeing(peer));
        results.put(
                "Tablewalk, entities",
                rig.run(TABLEWALK, HEAP, "read", ROWS, 5, 9).agreeing(peer));
        results.put(
                "Tablewalk, records",
                rig.run(TABLEWALK, HEAP, "mapped", ROWS, 5, 9).agreeing(peer));
        header("Sequential read", "Rows a second", "Ratio", "Client CPU", "Ratio", "Service CPU");
        results.forEach((name, r) -> row(
                name,
                number("%,.0f", r.rows() / r.seconds()),
                number("%.1f", peer.seconds() / r.seconds()),
                number("%.2f s", r.cpu()),
                number("%.2f", r.cpu() / peer.cpu()),
                number("%.2f s", r.serviceCpu())));
    }

    private void cold() throws IOException, InterruptedException {
        rig.tell("load ONE_PADDED_PARTITION 1000");
        Map<Rig.Side, List<Double>> times = new EnumMap<>(Rig.Side.class);
        for (int i = 0; i < 7; i++) {
            for (Rig.Side side : List.of(TABLEWALK, DATA_TABLES, LEGACY)) {
                times.computeIfAbsent(side, unused -> new ArrayList<>())
                        .add(rig.run(side, HEAP, "first", 1, 0, 1).untilOutput());
            }
        }
        ToDoubleFunction<Rig.Side> median = side ->
                requireNonNull(times.get(side)).stream().sorted().toList().get(3);
        header("Cold JVM to first row", "Time", "Ratio");
        for (Rig.Side side : List.of(TABLEWALK, DATA_TABLES, LEGACY)) {
            row(
                    side == TABLEWALK ? "Tablewalk" : side.peer,
                    number("%.2f s", median.applyAsDouble(side)),
                    number("%.2f", median.applyAsDouble(side) / median.applyAsDouble(DATA_TABLES)));
        }
    }

    /** A sequential reader makes the same 500 requests whatever the keys, so the peer is timed on the first shape alone. */
    private void scan() throws IOException, InterruptedException {
        Result peer = null;
        Map<String, Double> bars = new LinkedHashMap<>();
        header("Scan", "Time", "Times faster", "Requests", "Ratio");
        for (KeyShape shape : KeyShape.values()) {
            rig.tell("load " + shape + " " + ROWS);
            Result sequential = rig.run(TABLEWALK, HEAP, "read", ROWS, 0, 1);
            rig.tell("latency 100");
            if (peer == null) {
                peer = rig.run(DATA_TABLES, HEAP, "read", ROWS, 0, 1).agreeing(sequential);
                row(
                        "azure-data-tables, sequential",
                        number("%.1f s", peer.seconds()),
                        "1.0",
                        "" + peer.requests(),
                        "1.00");
            }
            Result scan = rig.run(TABLEWALK, HEAP, "scan", ROWS, 0, 1).agreeing(sequential);
            String name = Report.title(shape);
            bars.put(name, peer.seconds() / scan.seconds());
            row(
                    name,
                    number("%.1f s", scan.seconds()),
                    number("%.1f", peer.seconds() / scan.seconds()),
                    "" + scan.requests(),
                    number("%.2f", (double) scan.requests() / sequential.requests()));
        }
        Files.writeString(
                Project.root().resolve("benchmarks/target/scan.svg"),
                Chart.bars("Scan speed, in times azure-data-tables (simulated latency)", bars, 10));
    }

    /** No timing here, so it runs in this process. */
    private void split() throws IOException {
        header("Pieces", "8: largest over mean", "Probes", "32: largest over mean", "Probes");
        try (TableService service = TableService.fromConnectionString(rig.connectionString)) {
            Query<Entity> query = service.table("rows").query();
            for (KeyShape shape : KeyShape.values()) {
                rig.tell("keys " + shape + " " + ROWS);
                List<String> cells = new ArrayList<>(List.of(Report.title(shape)));
                for (int count : new int[] {8, 32}) {
                    long before = rig.tell("count");
                    List<Piece> pieces = query.split(count);
                    long probes = rig.tell("count") - before;
                    LongSummaryStatistics sizes = pieces.stream()
                            .mapToLong(piece -> query.within(piece).stream()
                                    .mapToLong(Query::count)
                                    .sum())
                            .summaryStatistics();
                    if (sizes.getSum() != ROWS) {
                        throw new IllegalStateException("The pieces hold " + sizes.getSum() + " rows");
                    }
                    cells.addAll(List.of(number("%.1f", (double) sizes.getMax() * count / ROWS), "" + probes));
                }
                row(cells.toArray(String[]::new));
            }
        }
    }

    private void load() throws IOException, InterruptedException {
        Result peer = load(DATA_TABLES);
        Result ours = load(TABLEWALK).agreeing(peer);
        header("Bulk load", "Time", "Times faster", "Requests", "Batches full");
        for (Result r : List.of(peer, ours)) {
            row(
                    r.equals(peer) ? "azure-data-tables, full transactions" : "Tablewalk",
                    number("%.1f s", r.seconds()),
                    number("%.1f", peer.seconds() / r.seconds()),
                    "" + r.requests(),
                    number("%.0f%%", (double) r.rows() / r.requests()));
        }
    }

    private Result load(Rig.Side side) throws IOException, InterruptedException {
        rig.tell("load ONE_PADDED_PARTITION 1");
        rig.tell("latency 50");
        return rig.run(side, HEAP, "load", 200_000, 0, 1);
    }

    private void growth() throws IOException, InterruptedException {
        header("Rows, with -Xmx64m", "Time, warm", "Peak live heap", "Time, cold");
        for (int size : new int[] {ROWS, 10 * ROWS}) {
            rig.tell("load MID_SIZED_PARTITIONS " + size);
            Result cold = rig.run(TABLEWALK, "64m", "mapped", size, 0, 1);
            if (cold.rows() != size) throw new IllegalStateException("Read " + cold.rows() + " of " + size);
            row(
                    number("%,.0f", size),
                    number(
                            "%.2f s",
                            rig.run(TABLEWALK, "64m", "mapped", size, size == ROWS ? 5 : 1, 3)
                                    .agreeing(cold)
                                    .seconds()),
                    number(
                            "%.1f MiB",
                            rig.run(TABLEWALK, "64m", "heap", size, 0, 1)
                                    .agreeing(cold)
                                    .heap()),
                    number("%.1f s", cold.seconds()));
        }
    }

    private void command() throws IOException, InterruptedException {
        CommandRuns runs = new CommandRuns(rig.connectionString);
        List<String> jobs =
                List.of("export rows rows.jsonl --force", "import back rows.jsonl --create", "verify rows back");
        header("Rows, with -Xmx256m", "Export: peak live heap", "Import", "Verify");
        for (int size : new int[] {100_000, 500_000, 1_000_000, 5_000_000}) {
            rig.tell("load MID_SIZED_PARTITIONS " + size);
            List<String> cells = new ArrayList<>(List.of(number("%,.0f", size)));
            for (String job : jobs) cells.add(runs.peakHeap(job) + " MiB");
            row(cells.toArray(String[]::new));
        }
    }

    /** The median of three, taking turns, since the two cores are noisy. */
    private void export() throws IOException, InterruptedException {
        CommandRuns runs = new CommandRuns(rig.connectionString);
        rig.tell("load MID_SIZED_PARTITIONS 1000000");
        rig.run(TABLEWALK, HEAP, "read", 0, 0, 1);
        rig.tell("latency 100");
        List<String> files = List.of("rows.jsonl", "rows.jsonl.gz", "rows.csv");
        double[] bare = new double[3];
        double[][] exports = new double[files.size()][3];
        for (int i = 0; i < 3; i++) {
            bare[i] = rig.run(TABLEWALK, HEAP, "scan", 0, 0, 1).untilOutput();
            for (int f = 0; f < files.size(); f++) {
                exports[f][i] = runs.seconds("export rows " + files.get(f) + " --force");
            }
        }
        Arrays.sort(bare);
        header("A million rows, 100 ms a request", "Time", "Ratio");
        row("Bare scan", number("%.1f s", bare[1]), "1.00");
        for (int f = 0; f < files.size(); f++) {
            Arrays.sort(exports[f]);
            row(
                    "Export to `" + files.get(f) + "`",
                    number("%.1f s", exports[f][1]),
                    number("%.2f", exports[f][1] / bare[1]));
        }
    }
}
