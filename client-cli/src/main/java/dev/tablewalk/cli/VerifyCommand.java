package dev.tablewalk.cli;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Compares a table with another or with a file, types included, and prints the rows that differ. It sorts both in temporary files.",
        footer = "%nExample:%n  tablewalk verify books books.jsonl.gz")
final class VerifyCommand extends OnTable {
    private static final long BUFFERED_CHARS = 12_000_000;

    @Parameters(index = "1", paramLabel = "TABLE|FILE", description = "A name with a dot or a slash is a file.")
    private String other = "";

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            description = "The second table's account; or set " + TARGET_VARIABLE + ".")
    private @Nullable String targetAccount;

    @Option(
            names = "--ignore",
            split = ",",
            paramLabel = "NAME",
            description = "Properties to leave out of the comparison.")
    private List<String> ignored = new ArrayList<>();

    @Mixin
    private Where where = new Where();

    @Mixin
    private Speed speed = new Speed();

    @Mixin
    private FileOptions file = new FileOptions();

    private long equal;
    private long different;

    @Override
    int run(Shell shell) throws IOException {
        Table table = table();
        try (SortedRows left = new SortedRows(BUFFERED_CHARS);
                SortedRows right = new SortedRows(BUFFERED_CHARS)) {
            if (other.matches("[$\\w]+")) {
                read(target(targetAccount).table(other), right, shell);
            } else {
                read(Path.of(other), right, shell);
            }
            right.spill();
            read(table, left, shell);
            shell.nothingToWindDown();
            compare(left, right, table.name(), shell);
            shell.flush();
        } catch (Shell.ClosedPipe afterADifference) {
            return Main.DIFFERENT;
        }
        shell.note(
                different == 0
                        ? "Equal: " + Cells.rows(equal) + "."
                        : "Different: " + Cells.rows(different) + ". Equal: " + Cells.rows(equal) + ".");
        return different == 0 ? 0 : Main.DIFFERENT;
    }

    private SortedRows.Row row(Entity entity) {
        Entity.Builder builder = entity.toBuilder().timestamp(null);
        ignored.forEach(builder::remove);
        return new SortedRows.Row(entity.key(), EntityJson.write(builder.build()));
    }

    private void read(Table table, SortedRows rows, Shell shell) {
        try (Meter meter = new Meter(shell, "verify", false)) {
            speed.scan(where.in(table).map(this::row), shell, meter).forEach(rows::add);
        }
    }

    private void read(Path path, SortedRows rows, Shell shell) throws IOException {
        try (TextFile text = file.open(path);
                Meter meter = new Meter(shell, "verify", true)) {
            RowReader reader = file.reader(text, shell);
            long count = 0;
            for (RowReader.Parsed parsed = reader.next(); parsed != null; parsed = reader.next()) {
                if (parsed.entity() == null) {
                    throw new IllegalArgumentException(path + ", line " + parsed.line() + ": " + parsed.cause());
                }
                rows.add(row(parsed.entity()));
                if (count++ % 1000 == 0) meter.show(count, text.fractionRead());
            }
        }
    }

    private void compare(SortedRows left, SortedRows right, String table, Shell shell) throws IOException {
        SortedRows.Row one = left.next();
        SortedRows.Row two = right.next();
        EntityKey previous = null;
        while (one != null || two != null) {
            int order = one == null ? 1 : two == null ? -1 : one.key().compareTo(two.key());
            EntityKey key = requireNonNull(order <= 0 ? one : two).key();
            String difference = order < 0
                    ? "only in " + table
                    : order > 0
                            ? (key.equals(previous) ? "repeated in " : "only in ") + other
                            : difference(
                                    requireNonNull(one).json(),
                                    requireNonNull(two).json());
            if (difference.isEmpty()) {
                equal++;
            } else {
                different++;
                shell.println(Cells.visible(key + " " + difference));
            }
            previous = key;
            if (order <= 0) one = left.next();
            if (order >= 0) two = right.next();
        }
    }

    private static String difference(String oneJson, String twoJson) {
        if (oneJson.equals(twoJson)) return "";
        Map<String, Object> one = EntityJson.read(oneJson).properties();
        Map<String, Object> two = EntityJson.read(twoJson).properties();
        return Stream.concat(one.keySet().stream(), two.keySet().stream())
                .distinct()
                .filter(name -> !Objects.deepEquals(one.get(name), two.get(name)))
                .map(name -> name + ": " + describe(one.get(name)) + " against " + describe(two.get(name)))
                .collect(Collectors.joining("; "));
    }

    private static String describe(@Nullable Object value) {
        return value == null ? "absent" : Cells.type(value) + " " + Cells.fit(Cells.text(value), 40);
    }
}
