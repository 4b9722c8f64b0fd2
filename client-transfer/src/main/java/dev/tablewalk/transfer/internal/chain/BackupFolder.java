package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.Renames;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.io.Folders;
import dev.tablewalk.transfer.internal.io.JobProblem;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;

/** The folder with one table's backups. A run holds its {@link FileGuard}, but stays safe where locks do not work. */
public record BackupFolder(Path path) {
    /** What is being written or removed lies in a folder of this name, which no reader takes for a backup. */
    private static final String UNFINISHED = "unfinished.partial";

    /** Percent-encoding leaves no point in a table's name, so a point can set this apart from it. */
    private static final String EXACT_NAME = ".case-";

    /** A backup and its checked manifest. */
    public record Link(BackupEntry entry, Manifest manifest) {}

    /** The folder that a table's new backups go to. Cosmos DB tells names apart by their case, which a file system may not. */
    public static BackupFolder of(Path root, Table table) {
        return table.dialect() == Dialect.COSMOS ? exact(root, table.name()) : anyCase(root, table.name());
    }

    /** A name of Cosmos DB may hold almost anything, and must not reach outside the root. */
    private static String encoded(String table) {
        return Texts.percentEncode(table.toLowerCase(Locale.ROOT)).replace(".", "%2E");
    }

    private static BackupFolder anyCase(Path root, String table) {
        return named(root, encoded(table));
    }

    private static BackupFolder exact(Path root, String table) {
        return named(
                root, encoded(table) + EXACT_NAME + DigestUtils.sha256Hex(table).substring(0, 8));
    }

    /** Windows takes some names for devices, so their first letter is encoded too, unless a folder has the plain name already. */
    private static BackupFolder named(Path root, String name) {
        boolean device =
                name.matches("(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?") && !Files.isDirectory(root.resolve(name));
        return new BackupFolder(
                root.resolve(device ? "%" + Integer.toHexString(name.charAt(0)) + name.substring(1) : name));
    }

    /** The backups of the table that has this name, oldest first. */
    public static List<BackupEntry> entriesOf(Path root, String table) throws IOException {
        List<BackupEntry> exact = exact(root, table).entries();
        List<BackupEntry> all = new ArrayList<>();
        for (BackupEntry entry : anyCase(root, table).entries()) {
            // Version 1.1.0 put Cosmos DB's tables here too.
            boolean other = entry.intactManifest()
                    .filter(manifest -> !manifest.table().equals(table)
                            && (!exact.isEmpty() || manifest.source().contains(".table.cosmos")))
                    .isPresent();
            if (!other) all.add(entry);
        }
        all.addAll(exact);
        return all;
    }

    public static List<BackupFolder> allIn(Path root) throws IOException {
        return children(root).stream()
                .filter(Files::isDirectory)
                .filter(Files::isReadable)
                .map(BackupFolder::new)
                .toList();
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.sorted().toList();
        }
    }

    /** In lower case. */
    public String table() {
        return URLDecoder.decode(
                path.getFileName().toString().replaceFirst(Pattern.quote(EXACT_NAME) + ".*", ""), UTF_8);
    }

    /** Oldest first. */
    public List<BackupEntry> entries() throws IOException {
        if (!Files.isDirectory(path)) return List.of();
        return children(path).stream()
                .flatMap(child -> BackupEntry.at(child).stream())
                .sorted(Comparator.comparingLong(BackupEntry::number))
                .toList();
    }

    /** What a restore of this backup reads: a full backup and then its increments. It throws if any of them is missing. */
    public static List<Link> chainOf(BackupEntry last) throws IOException {
        List<BackupEntry> entries = new BackupFolder(last.folder()).entries();
        Deque<Link> chain = new ArrayDeque<>(List.of(new Link(last, last.manifest())));
        while (!chain.getFirst().entry.full()) {
            Link child = chain.getFirst();
            long number = child.entry.number() - 1;
            // Runs of 1.1.0 that overlapped may have given two backups one number.
            List<BackupEntry> numbered =
                    entries.stream().filter(entry -> entry.number() == number).toList();
            if (numbered.isEmpty()) throw last.damaged("it builds on backup number " + number + ", which is missing");
            BackupEntry parent = numbered.get(0);
            for (BackupEntry other : numbered) {
                if (other.intactManifest().map(Manifest::checksum).equals(Optional.of(child.manifest.parent()))) {
                    parent = other;
                }
            }
            Manifest manifest = parent.manifest();
            if (!manifest.checksum().equals(child.manifest.parent())) {
                throw last.damaged(parent.path() + " is not the backup that it builds on");
            }
            chain.addFirst(new Link(parent, manifest));
        }
        return List.copyOf(chain);
    }

    /**
     * Makes an empty folder for the next backup, and takes away those of all other runs. So of two runs that overlap, the earlier cannot
     * finish. A run must look at the entries only after this.
     */
    Path begin() throws IOException {
        Path own = Files.createDirectory(unfinishedName());
        for (Path other : children(path.resolve(UNFINISHED))) {
            if (!other.equals(own)) remove(other);
        }
        return own;
    }

    private Path unfinishedName() throws IOException {
        return Files.createDirectories(path.resolve(UNFINISHED))
                .resolve(UUID.randomUUID().toString());
    }

    /** Gives the finished folder its name, which is the one step that makes it a backup. */
    BackupEntry commit(Path unfinished, Manifest manifest) throws IOException {
        BackupEntry entry = BackupEntry.in(path, manifest);
        Folders.sync(unfinished);
        Renames.atomically(unfinished, entry.path());
        Folders.sync(path);
        return entry;
    }

    /** The folder loses its name in one step first, so nothing can take it for whole while it is being emptied. */
    void remove(Path folder) throws IOException {
        Path gone = unfinishedName();
        try {
            Renames.atomically(folder, gone);
            PathUtils.delete(gone);
        } catch (NoSuchFileException e) {
            // Another run has removed it.
        }
    }

    /**
     * Removes what the newest backups do not need, and returns how many. Only those that can be restored count. It goes from new to
     * old, so a kill leaves no broken chain.
     */
    public int keepNewest(int count) throws IOException {
        List<BackupEntry> entries = entries();
        if (entries.size() <= count) return 0;
        long oldestNeeded = Long.MAX_VALUE;
        int kept = 0;
        for (int i = entries.size() - 1; i >= 0 && kept < count; i--) {
            try {
                oldestNeeded = Math.min(
                        oldestNeeded, chainOf(entries.get(i)).get(0).entry.number());
                kept++;
            } catch (JobProblem damaged) {
                // It cannot stand in for an older one.
            }
        }
        // Runs that were stopped half way add backups too, and must not push out those of the whole ones.
        for (BackupEntry needed : new RunFolder(requireNonNull(path.getParent())).neededIn(this, count)) {
            long full = entries.stream()
                    .filter(entry -> entry.full() && entry.number() <= needed.number())
                    .mapToLong(BackupEntry::number)
                    .max()
                    .orElse(0);
            oldestNeeded = Math.min(oldestNeeded, full);
        }
        int removed = 0;
        for (int i = entries.size() - 1; i >= 0 && kept == count; i--) {
            if (entries.get(i).number() >= oldestNeeded) continue;
            remove(entries.get(i).path());
            removed++;
        }
        return removed;
    }

    /** Removes the folder for unfinished work, unless another run is using it. */
    public void tidy() throws IOException {
        try {
            Files.deleteIfExists(path.resolve(UNFINISHED));
        } catch (DirectoryNotEmptyException inUse) {
            // That run will remove it.
        }
    }
}
