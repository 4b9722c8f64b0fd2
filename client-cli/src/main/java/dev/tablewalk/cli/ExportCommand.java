package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Writes rows to a file, in parallel and in no order. JSON Lines is lossless; CSV is Storage Explorer's.",
        footer = "%nExample:%n  tablewalk export books books.jsonl.gz --checkpoint export.checkpoint")
final class ExportCommand extends OnTable {
    private static final byte[] NEWLINE = {'\n'};

    /** A row, encoded on the scan's own threads. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Line(byte[] bytes, List<String> names) {}

    @Parameters(index = "1", paramLabel = "FILE", description = "Ends in .jsonl or .csv, and then perhaps .gz.")
    private Path file = Path.of("");

    @Option(names = "--checkpoint", paramLabel = "FILE", description = JobFile.HELP)
    private @Nullable Path checkpoint;

    @Option(names = "--force", description = "Replace FILE if it exists, once the new one is whole.")
    private boolean force;

    @Option(names = "--select", split = ",", paramLabel = "NAME", description = "Only these properties.")
    private List<String> select = new ArrayList<>();

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    @Mixin
    private Where where = new Where();

    @Mixin
    private Speed speed = new Speed();

    @Override
    int run(Shell shell) throws IOException {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (!name.matches("(?s).*\\.(jsonl|ndjson|csv)(\\.gz)?")) {
            throw new IllegalArgumentException("The name " + file + " must end in .jsonl or .csv, and then perhaps .gz"
                    + (name.equals("-") ? "; for stdout, use query --format jsonl" : ""));
        }
        if (checkpoint != null
                && checkpoint
                        .toAbsolutePath()
                        .normalize()
                        .equals(file.toAbsolutePath().normalize())) {
            throw new IllegalArgumentException("The checkpoint must be another file than the export");
        }
        boolean csv = Format.of(file).orElseThrow() == Format.CSV;
        boolean gzip = name.endsWith(".gz");
        Table table = table();
        Query<Entity> query =
                select.isEmpty() ? where.in(table) : where.in(table).select(select.toArray(String[]::new));
        JobFile job = new JobFile(
                checkpoint, "export", JobFile.place(table), where.values(), select, file.getFileName(), rawCells);
        if (job.number("done") > 0 && !Files.exists(file)) {
            throw job.refused("says that the export is complete, but " + file + " is gone");
        }
        if (job.done(shell)) return 0;
        // CSV needs all its columns first, so its rows wait in another form.
        Path rows = Path.of(file + ".partial");
        Path whole = csv ? Path.of(file + ".converting.partial") : rows;
        try {
            if (job.number("scanned") == 0) scan(query, rows, gzip && !csv, csv, job, shell);
            // The last run may have been stopped just after its rename.
            if (!Files.isRegularFile(file) || !job.text("whole").equals(Optional.of(signature(file)))) {
                if (!Files.exists(rows)) throw job.refused("goes with " + rows + ", which is missing");
                requireWhole(rows, job);
                if (csv) convert(rows, whole, gzip, job, shell);
                requireRoom();
                job.put("whole", signature(whole)).save();
                Files.move(whole, file, StandardCopyOption.ATOMIC_MOVE);
            }
            Files.deleteIfExists(rows);
        } catch (IOException | RuntimeException e) {
            if (!job.kept() && job.number("opened") > 0) Files.deleteIfExists(rows);
            if (csv && job.number("scanned") > 0 && Files.isRegularFile(whole)) Files.delete(whole);
            throw e;
        }
        job.put("done", 1).save();
        shell.note("Exported " + Cells.rows(job.number("rows")) + " to " + file + ".");
        return 0;
    }

    private void requireRoom() {
        if (Files.isDirectory(file)) throw new IllegalArgumentException(file + " is a folder");
        if (!force && Files.exists(file)) throw new IllegalArgumentException(file + " exists; --force replaces it");
    }

    private static void requireWhole(Path rows, JobFile job) throws IOException {
        long length = job.number("length");
        if (length > 0
                && (!Files.exists(rows)
                        || Files.size(rows) < length
                        || !job.text("tail").orElse("").equals(tail(rows, length)))) {
            throw job.refused("goes with " + rows + ", which is missing or was changed");
        }
    }

    private static String signature(Path path) throws IOException {
        return Files.size(path) + "-" + tail(path, Files.size(path));
    }

    /** A checksum of the last bytes kept, which tells our own file from another run's. */
    private static String tail(Path rows, long length) throws IOException {
        try (InputStream in = Files.newInputStream(rows)) {
            in.skipNBytes(Math.max(0, length - 65_536));
            CRC32 crc = new CRC32();
            crc.update(in.readNBytes((int) Math.min(length, 65_536)));
            return Long.toHexString(crc.getValue());
        }
    }

    private void scan(Query<Entity> query, Path rows, boolean gzip, boolean csv, JobFile job, Shell shell)
            throws IOException {
        requireRoom();
        requireWhole(rows, job);
        Set<String> columns = columns(job);
        try (PartialFile out = new PartialFile(rows, gzip, job.number("length"));
                Meter meter = new Meter(shell, "export", false)) {
            job.put("opened", 1);
            Runnable sync = () -> {
                long length = out.sync();
                job.put("length", length).put("columns", String.join("\0", columns));
                try {
                    job.put("tail", tail(rows, length));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            Query<Line> lines = query.map(row -> csv
                    ? new Line(WaitingRows.encode(row, rawCells), row.names())
                    : new Line(EntityJson.write(row).getBytes(UTF_8), List.of()));
            long count = job.resuming(speed.scan(lines, shell, meter))
                    .beforeCheckpoint(sync)
                    .forEach(line -> {
                        out.write(line.bytes);
                        if (csv) {
                            columns.addAll(line.names);
                        } else {
                            out.write(NEWLINE);
                        }
                    });
            sync.run();
            job.put("rows", count).put("scanned", 1).save();
        }
    }

    private static Set<String> columns(JobFile job) {
        return job.text("columns").stream()
                .flatMap(text -> Stream.of(text.split("\0")))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void convert(Path rows, Path whole, boolean gzip, JobFile job, Shell shell) throws IOException {
        CsvLayout layout = new CsvLayout(new TreeSet<>(columns(job)), rawCells);
        BooleanSupplier stop = shell.stopRequests();
        try (WaitingRows in = new WaitingRows(rows, layout.columns());
                PartialFile out = new PartialFile(whole, gzip, 0);
                Meter meter = new Meter(shell, "to CSV", true)) {
            out.write((layout.header() + "\n").getBytes(UTF_8));
            long count = 0;
            for (byte[] line = in.nextLine(); line != null; line = in.nextLine()) {
                out.write(line);
                if (count++ % 1000 == 0) meter.show(count, (double) count / job.number("rows"));
                if (stop.getAsBoolean()) throw new CancellationException();
            }
            out.sync();
        }
    }
}
