package dev.tablewalk.mapper.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.Naming;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Drops an index: first the trust in it, then its entries, and last its record, by which a second run finds what the first has left. */
public final class IndexRemoval {
    private IndexRemoval() {}

    /** Returns whether there was anything of that name. */
    public static boolean run(UpkeepJob job, String name) {
        if (name.isBlank()) throw new IllegalArgumentException("The name of the index is empty");
        List<IndexRecord> removed =
                remove(job, record -> isCalled(record, name, job) && IndexRecords.concerns(record, job.schema()));
        if (!removed.isEmpty() && removed.stream().noneMatch(IndexRecords::isOfCopy)) return true;
        RowRewriter withoutCopy = new RowRewriter() {
            @Override
            public WritePlan plan(Entity row) {
                List<CopyRows.Copy> listed = CopyRows.listedIn(row);
                List<CopyRows.Copy> kept = listed.stream()
                        .filter(copy -> !copy.name().equals(name))
                        .toList();
                return kept.equals(listed)
                        ? WritePlan.NONE
                        : new WritePlan(
                                CopyRows.writing(Write.Kind.REPLACE, row, row, kept), WritePlan.Repeat.ALWAYS, null);
            }

            @Override
            public boolean keepsIndexes() {
                return true;
            }
        };
        return job.table()
                                .rewrite(job.scan(job.rows()).onProgress(job.onProgress()), withoutCopy, null)
                                .changed()
                        > 0
                || !removed.isEmpty();
    }

    /** A field's name serves for its stored name, from which it mostly differs in case alone.  */
    private static boolean isCalled(IndexRecord record, String name, UpkeepJob job) {
        return record.name().equals(name)
                || (!IndexRecords.isOfCopy(record) && record.name().equals(Naming.Policy.PASCAL_CASE.apply(name)))
                || job.schema().indexes().stream()
                        .anyMatch(index -> index.definition().equals(record.definition())
                                && index.fields().size() == 1
                                && index.fields().get(0).path().equals(name));
    }

    /** Removes the records that pass the test. Their entries go too, unless another class's record shares them. */
    static List<IndexRecord> remove(UpkeepJob job, Predicate<IndexRecord> test) {
        Table records = job.table().asJob().indexTable();
        Map<Boolean, List<IndexRecord>> all =
                job.table().asJob().indexRecords().stream().collect(Collectors.partitioningBy(test));
        List<IndexRecord> doomed = requireNonNull(all.get(true));
        for (IndexRecord record : doomed) {
            records.write(record.suspension());
            String definition = record.definition();
            if (!IndexRecords.isOfCopy(record)
                    && requireNonNull(all.get(false)).stream()
                            .noneMatch(kept -> kept.definition().equals(definition))) {
                try (BulkWriter out = job.writer(
                        IndexMapping.hasMarkers(definition)
                                ? job.table()
                                : job.table().indexTable())) {
                    job.scan(job.entries(definition).select()).forEach(out::delete);
                }
            }
            records.deleteIfExists(IndexRecord.PARTITION, record.row().rowKey());
        }
        return doomed;
    }
}
