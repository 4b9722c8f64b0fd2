package dev.tablewalk.transfer.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.transfer.internal.io.JobLock;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The folder with one table's backups. Whoever changes it must hold its {@link JobLock}. */
public record BackupFolder(Path path) {
    /** What is being written or removed has this name, which no reader takes for a backup. */
    private static final String UNFINISHED = "unfinished.partial";

    /** A backup and its checked manifest. */
    public record Link(BackupEntry entry, Manifest manifest) {}

    /** Table names ignore case. Those of Cosmos DB may hold almost anything, and must not reach outside the root. */
    public static BackupFolder of(Path root, String table) {
        return new BackupFolder(
                root.resolve(Text.percentEncode(table.toLowerCase(Locale.ROOT)).replace(".", "%2E")));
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
        return URLDecoder.decode(path.getFileName().toString(), UTF_8);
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
            BackupEntry parent = entries.stream()
                    .filter(entry -> entry.number() == number)
                    .findFirst()
                    .orElseThrow(() -> last.damaged("it builds on backup number " + number + ", which is missing"));
            Manifest manifest = parent.manifest();
            if (!manifest.checksum().equals(child.manifest.parent())) {
                throw last.damaged(parent.path() + " is not the backup that it builds on");
            }
            chain.addFirst(new Link(parent, manifest));
        }
        return List.copyOf(chain);
    }

    /** An empty folder for the next backup, in place of whatever a killed run left. */
    Path begin() throws IOException {
        discardUnfinished();
        return Files.createDirectory(path.resolve(UNFINISHED));
    }

    /** Gives the finished folder its name, which is the one step that makes it a backup. */
    BackupEntry commit(Manifest manifest) throws IOException {
        BackupEntry entry = BackupEntry.in(path, manifest);
        sync(path.resolve(UNFINISHED));
        Files.move(path.resolve(UNFINISHED), entry.path(), StandardCopyOption.ATOMIC_MOVE);
        sync(path);
        return entry;
    }

    void discardUnfinished() throws IOException {
        if (Files.exists(path.resolve(UNFINISHED))) PathUtils.deleteDirectory(path.resolve(UNFINISHED));
    }

    /** Removes what the newest backups do not need, and returns how many. It goes from new to old, so a kill leaves no broken chain. */
    public int keepNewest(int count) throws IOException {
        List<BackupEntry> entries = entries();
        int first = Math.max(0, entries.size() - count);
        while (first > 0 && !entries.get(first).full()) first--;
        for (int i = first - 1; i >= 0; i--) {
            Files.move(entries.get(i).path(), path.resolve(UNFINISHED), StandardCopyOption.ATOMIC_MOVE);
            discardUnfinished();
        }
        return first;
    }

    /** Makes a folder's names durable. Windows cannot open a folder for that. */
    private static void sync(Path folder) throws IOException {
        if (File.separatorChar != '/') return;
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }
}
