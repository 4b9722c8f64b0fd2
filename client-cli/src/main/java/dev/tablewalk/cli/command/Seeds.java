package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.ImportJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files that fill a local service's tables at its first start. A table that exists is left alone, so a restart keeps a developer's changes. */
final class Seeds {
    private final Map<String, List<Path>> byTable = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final @Nullable Path folder;

    Seeds(List<Path> files, @Nullable Path folder) {
        this.folder = folder;
        for (Path file : files) {
            String table = String.valueOf(file.getFileName()).replaceFirst("(?s)\\..*", "");
            if (!Files.exists(file)) throw new IllegalArgumentException("No such file: " + file);
            if (!table.matches("[A-Za-z][A-Za-z0-9]{2,62}")) {
                throw new IllegalArgumentException("A seed's name up to its first point is its table's, so " + file
                        + " needs one of 3 to 63 letters and digits, with a letter first");
            }
            byTable.computeIfAbsent(table, unused -> new ArrayList<>()).add(file);
        }
    }

    void load(String connectionString, Terminal terminal) throws IOException {
        if (byTable.isEmpty()) return;
        try (TableService service = TableService.fromConnectionString(connectionString)) {
            for (Map.Entry<String, List<Path>> seed : byTable.entrySet()) {
                load(service.table(seed.getKey()), seed.getValue(), terminal);
            }
        }
    }

    private void load(Table table, List<Path> files, Terminal terminal) throws IOException {
        // While this file exists the table is half loaded, and the next start begins it again.
        Path unfinished = folder == null ? null : folder.resolve(table.name().toLowerCase(Locale.ROOT) + ".seeding");
        if (table.exists()) {
            if (unfinished == null || !Files.exists(unfinished)) {
                terminal.note("The table " + table.name() + " exists, so it is not seeded again.");
                return;
            }
            table.delete();
        }
        if (unfinished != null) Files.writeString(unfinished, "");
        try {
            for (Path file : files) load(table, file, terminal);
        } catch (RuntimeException e) {
            if (table.exists()) table.delete();
            if (unfinished != null) Files.delete(unfinished);
            throw e;
        }
        if (unfinished != null) Files.delete(unfinished);
    }

    private static void load(Table table, Path file, Terminal terminal) {
        ImportJob.Result result =
                CommandListener.run(ImportJob.of(file, table).createTable(true).flatOut(), terminal, "seed");
        if (result.rejected() > 0) {
            throw new IllegalStateException(file + " has " + Words.rows(result.rejected())
                    + " that cannot be imported, which are in " + result.rejectsFile() + ". One is "
                    + result.exampleReject().orElse(""));
        }
        terminal.note("Seeded " + table.name() + " with " + Words.rows(result.written()) + " from " + file + ".");
    }
}
