package dev.tablewalk.sql.internal.run;

import dev.tablewalk.model.Entity;
import dev.tablewalk.sql.internal.plan.KeyBox;
import dev.tablewalk.transfer.Backup;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables in a folder of backups, each as it was at a time. A backup has no index, so all of it is read. */
public record BackupTables(Path folder, Instant time) implements TableSource {
    private static final int ROWS_PER_REPORT = 1000;

    @Override
    public List<String> names() {
        return Backup.list(folder).stream().map(Backup::table).distinct().toList();
    }

    @Override
    public boolean sample(String table, KeyBox box, int rows, Consumer<Entity> out) {
        if (names().stream().noneMatch(table::equalsIgnoreCase)) return false;
        try (Stream<Entity> all = Backup.asOf(folder, table, time).rows()) {
            all.limit(rows).forEach(out);
        }
        return true;
    }

    @Override
    public void read(
            String table,
            List<KeyBox> boxes,
            @Nullable List<String> columns,
            ReadSettings settings,
            Consumer<Entity> out) {
        Map<Optional<String>, List<KeyBox>> byPartition = boxes.stream()
                .collect(Collectors.groupingBy(box -> box.partitions().single()));
        AtomicLong read = new AtomicLong();
        try (Stream<Entity> all = Backup.asOf(folder, table, time).rows()) {
            all.forEach(row -> {
                boolean wanted = Stream.of(Optional.of(row.partitionKey()), Optional.<String>empty())
                        .flatMap(partition -> byPartition.getOrDefault(partition, List.of()).stream())
                        .anyMatch(box -> box.contains(row));
                if (wanted && !row.isCopy()) out.accept(columns == null ? row : only(columns, row));
                if (read.incrementAndGet() % ROWS_PER_REPORT != 0) return;
                settings.progress(read.get());
                if (settings.job().isCancelled()) throw new CancellationException("The job was cancelled");
            });
        }
        settings.progress(read.get());
    }

    private static Entity only(List<String> columns, Entity row) {
        Entity.Builder narrow = row.toBuilder().unchecked();
        row.names().stream().filter(name -> !columns.contains(name)).forEach(narrow::remove);
        return narrow.build();
    }
}
