package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.spi.Renames;
import dev.tablewalk.transfer.internal.io.Folders;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.PartialFile;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The manifests of the whole runs over an account. A run writes its own last, so one that was stopped has none. */
public record RunFolder(Path root) {
    /** The point keeps it apart from every table's folder. */
    private static final String NAME = "account.runs";

    /** It is made before the first run's first backup. Older backups are of a release that wrote no manifests. */
    private static final String FIRST = "first-began-";

    private static final String ENDING = ".txt";
    private static final int MAX_BYTES = 16 << 20;

    public Path path() {
        return root.resolve(NAME);
    }

    private List<Instant> times(String prefix) throws IOException {
        if (!Files.isDirectory(path())) return List.of();
        Pattern name = Pattern.compile(prefix + "(\\d{8}T\\d{6}\\.\\d{3}Z)" + Pattern.quote(ENDING));
        try (Stream<Path> files = Files.list(path())) {
            return files.map(file -> name.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(time -> BackupEntry.TIME.parse(time.group(1), Instant::from))
                    .sorted()
                    .toList();
        } catch (DateTimeException e) {
            throw new JobProblem(Reason.BAD_BACKUP, "A file in " + path() + " has an impossible time in its name", e);
        }
    }

    /** When each whole run finished, from the oldest. */
    public List<Instant> runs() throws IOException {
        return times("");
    }

    public Optional<Instant> firstBegan() throws IOException {
        return Stream.concat(times(FIRST).stream(), runs().stream()).findFirst();
    }

    public void noteBeginning() throws IOException {
        if (!times(FIRST).isEmpty()) return;
        Files.createFile(path().resolve(FIRST + BackupEntry.TIME.format(Instant.now()) + ENDING));
        Folders.sync(path());
    }

    private Path file(Instant run) {
        return path().resolve(BackupEntry.TIME.format(run) + ENDING);
    }

    public RunManifest read(Instant run) throws IOException {
        try (InputStream in = Files.newInputStream(file(run))) {
            return RunManifest.decode(new String(in.readNBytes(MAX_BYTES), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new JobProblem(Reason.BAD_BACKUP, "The manifest " + file(run) + " " + e.getMessage(), e);
        }
    }

    /** The backups that a run made. It throws unless each is there, and is the one that the run made. */
    public List<BackupFolder.Link> backupsOf(Instant run) throws IOException {
        List<BackupFolder.Link> links = new ArrayList<>();
        for (RunManifest.Item item : read(run).tables()) {
            BackupEntry entry = item.in(root)
                    .orElseThrow(() -> new JobProblem(
                            Reason.BAD_BACKUP,
                            "The run of " + run + " is no longer whole: "
                                    + root.resolve(item.folder()).resolve(item.backup()) + " is missing"));
            Manifest manifest = entry.manifest();
            if (!manifest.checksum().equals(item.checksum())) {
                throw entry.damaged("it is not the backup that the run of " + run + " made");
            }
            links.add(new BackupFolder.Link(entry, manifest));
        }
        return links;
    }

    public void write(RunManifest manifest) throws IOException {
        Path draft = path().resolve("run.partial");
        try (PartialFile out = new PartialFile(draft, false, 0)) {
            out.write(manifest.encode().getBytes(UTF_8));
            out.sync();
        }
        Renames.atomically(draft, file(manifest.finished()));
        Folders.sync(path());
    }

    /** The backups in a table's folder that the newest runs made. */
    List<BackupEntry> neededIn(BackupFolder folder, int count) throws IOException {
        List<Instant> runs = runs();
        List<BackupEntry> needed = new ArrayList<>();
        for (Instant run : runs.subList(Math.max(0, runs.size() - count), runs.size())) {
            itemsOf(run).stream()
                    .filter(item -> folder.path().endsWith(item.folder()))
                    .flatMap(item -> item.in(root).stream())
                    .forEach(needed::add);
        }
        return needed;
    }

    /** Of the runs before the newest ones, forgets those that have lost a backup. */
    public void keepNewest(int count) throws IOException {
        List<Instant> runs = runs();
        for (Instant run : runs.subList(0, Math.max(0, runs.size() - count))) {
            if (itemsOf(run).stream().anyMatch(item -> item.in(root).isEmpty())) Files.deleteIfExists(file(run));
        }
    }

    /** A damaged manifest must not stop tonight's backup. A restore of its run reports it. */
    private List<RunManifest.Item> itemsOf(Instant run) throws IOException {
        try {
            return read(run).tables();
        } catch (JobProblem | NoSuchFileException e) {
            return List.of();
        }
    }
}
