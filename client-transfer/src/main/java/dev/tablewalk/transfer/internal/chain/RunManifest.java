package dev.tablewalk.transfer.internal.chain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What one whole run over an account backed up. This is stored data.
 *
 * @param source the account's URL without its scheme and port
 */
public record RunManifest(String source, Instant finished, List<Item> tables) {
    private static final String FORMAT = "tablewalk-backup-run: 1\n";
    private static final Pattern START = Pattern.compile(FORMAT + "source: (.+)\nfinished: (.+)\n");
    private static final Pattern ITEM =
            Pattern.compile("(?m)^table: ([\\w%~-]+(?:\\.case-\\w+)?)/(\\w[\\w.-]*) (\\p{XDigit}{64})$");

    /**
     * One table's backup.
     *
     * @param folder and {@code backup} are the names on the way to it from the root
     * @param checksum that of its own manifest
     */
    public record Item(String folder, String backup, String checksum) {
        public static Item of(BackupFolder.Link link) {
            return new Item(
                    link.entry().folder().getFileName().toString(),
                    link.entry().path().getFileName().toString(),
                    link.manifest().checksum());
        }

        public Optional<BackupEntry> in(Path root) {
            return BackupEntry.at(root.resolve(folder).resolve(backup))
                    .filter(entry -> Files.isDirectory(entry.path()));
        }
    }

    String encode() {
        String body = FORMAT + "source: " + source + "\nfinished: " + finished + "\n"
                + tables.stream()
                        .map(table -> "table: " + table.folder + "/" + table.backup + " " + table.checksum + "\n")
                        .collect(Collectors.joining());
        return body + "checksum: " + DigestUtils.sha256Hex(body) + "\n";
    }

    /** Throws an IllegalArgumentException that completes "It ...". Version control may have changed the line ends. */
    static RunManifest decode(String stored) {
        String text = stored.replace("\r\n", "\n");
        Matcher start = START.matcher(text);
        try {
            if (start.lookingAt()) {
                RunManifest manifest = new RunManifest(
                        start.group(1),
                        Instant.parse(start.group(2)),
                        ITEM.matcher(text)
                                .results()
                                .map(item -> new Item(item.group(1), item.group(2), item.group(3)))
                                .toList());
                if (manifest.encode().equals(text)) return manifest;
            }
        } catch (DateTimeException e) {
            // Refused below, like any other damage.
        }
        throw new IllegalArgumentException("is damaged, or of a later version of Tablewalk");
    }
}
