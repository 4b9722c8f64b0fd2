package dev.tablewalk.transfer.internal.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One backup's folder, and what its name says. The name is enough to choose a backup, so a damaged one cannot hide the others. */
public record BackupEntry(Path path, long number, Instant finished, boolean full) {
    private static final Pattern NAME = Pattern.compile("(\\d{6,18})-(\\d{8}T\\d{6}\\.\\d{3}Z)-(full|incremental)");
    static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    static BackupEntry in(Path folder, Manifest manifest) {
        String name = Texts.zeroPad(Long.toString(manifest.number()), 6) + "-" + TIME.format(manifest.finished())
                + (manifest.isFull() ? "-full" : "-incremental");
        return new BackupEntry(folder.resolve(name), manifest.number(), manifest.finished(), manifest.isFull());
    }

    /** Empty for anything else that lies in the folder. */
    static Optional<BackupEntry> at(Path path) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        if (!name.matches()) return Optional.empty();
        try {
            return Optional.of(new BackupEntry(
                    path,
                    Long.parseLong(name.group(1)),
                    TIME.parse(name.group(2), Instant::from),
                    name.group(3).equals("full")));
        } catch (DateTimeException e) {
            throw new JobProblem(Reason.BAD_BACKUP, "The backup " + path + " has an impossible time in its name", e);
        }
    }

    /** It also checks that the data files are there, with their lengths. */
    public Manifest manifest() throws IOException {
        Manifest manifest;
        try (InputStream in = Files.newInputStream(existing(Manifest.FILE))) {
            manifest = decode(new String(in.readNBytes(Manifest.MAX_BYTES), UTF_8));
        }
        if (!in(folder(), manifest).equals(this)) throw damaged("its manifest is another backup's");
        requireLength(Manifest.ROWS_FILE, manifest.rows());
        requireLength(Manifest.DELETED_FILE, manifest.deleted());
        return manifest;
    }

    /** Empty if the backup is damaged. */
    public Optional<Manifest> intactManifest() throws IOException {
        try {
            return Optional.of(manifest());
        } catch (JobProblem damaged) {
            return Optional.empty();
        }
    }

    private Manifest decode(String text) {
        try {
            return Manifest.decode(text);
        } catch (IllegalArgumentException e) {
            throw damaged("its manifest " + e.getMessage());
        }
    }

    private void requireLength(String file, Manifest.DataFile expected) throws IOException {
        long bytes = Files.size(existing(file));
        if (bytes != expected.bytes()) {
            throw damaged(file + " has " + bytes + " bytes, but should have " + expected.bytes());
        }
    }

    private Path existing(String file) {
        if (!Files.isRegularFile(path.resolve(file))) throw damaged(file + " is missing");
        return path.resolve(file);
    }

    public Path folder() {
        return requireNonNull(path.getParent());
    }

    JobProblem damaged(String how) {
        return new JobProblem(Reason.BAD_BACKUP, "The backup " + path + " cannot be used: " + how);
    }
}
