package dev.tablewalk.cli.option;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.AccountBackup;
import dev.tablewalk.transfer.Backup;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flag that chooses one of a table's backups. */
public final class BackupTimeOptions {
    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            converter = Converter.class,
            description =
                    "The newest backup that was finished by then, like 2024-02-29T13:05Z. A date alone means its end. Without an offset it is UTC.")
    private @Nullable Instant asOf;

    public Backup find(Path folder, String table) {
        return Backup.asOf(folder, table, time());
    }

    /** It warns if what it finds may not be the night that was meant. */
    public AccountBackup findAccount(Path folder, Terminal terminal) {
        AccountBackup backup = AccountBackup.asOf(folder, time());
        if (!backup.isRecorded()) {
            terminal.warn(
                    "no run has recorded which tables the account had, so this is each table's newest backup, also of one that had been dropped");
        }
        if (backup.hasLaterBackups()) {
            terminal.warn(
                    "the last whole run is from " + backup.time()
                            + ". Some tables have later backups, from a run that did not finish or took only some; those are not used");
        }
        return backup;
    }

    public Instant time() {
        return requireNonNullElse(asOf, Instant.MAX);
    }

    public boolean isGiven() {
        return asOf != null;
    }

    static final class Converter implements CommandLine.ITypeConverter<Instant> {
        @Override
        public Instant convert(String given) {
            String text = given.strip();
            try {
                String iso = text.length() == "2024-02-29".length()
                        ? text + "T23:59:59.999Z"
                        : text.replace(' ', 'T').replaceFirst("(T.*[+-]\\d\\d)(\\d\\d)$", "$1:$2");
                TemporalAccessor time =
                        DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, Instant::from, LocalDateTime::from);
                return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
            } catch (DateTimeException e) {
                throw new CommandLine.TypeConversionException(
                        "'" + text + "' is not a time like 2024-02-29 or 2024-02-29T13:05:00Z");
            }
        }
    }
}
