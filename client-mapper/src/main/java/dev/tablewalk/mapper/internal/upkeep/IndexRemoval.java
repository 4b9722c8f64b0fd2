package dev.tablewalk.mapper.internal.upkeep;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import java.util.List;

/** Drops an index: first its record, so that no lookup trusts it, and then its entries. */
public final class IndexRemoval {
    private IndexRemoval() {}

    /** Returns whether there was anything of that name. */
    public static boolean run(UpkeepJob job, String name) {
        Table table = job.table().asJob();
        List<IndexRecord> records = table.indexRecords().stream()
                .filter(record ->
                        job.schema().mappings().stream().anyMatch(mapping -> IndexRecords.concerns(record, mapping)))
                .toList();
        boolean recorded = false;
        for (IndexRecord record : records) {
            if (record.name().equals(name)) {
                recorded |= table.indexTable()
                        .deleteIfExists(IndexRecord.PARTITION, record.row().rowKey());
            }
        }
        RowRewriter withoutCopy = row -> {
            List<CopyRows.Copy> listed = CopyRows.listedIn(row);

            List<CopyRows.Copy> kept =
                    listed.stream().filter(copy -> !copy.name().equals(name)).toList();
            return kept.equals(listed)
                    ? WritePlan.NONE
                    : new WritePlan(
                            CopyRows.writing(Write.Kind.REPLACE, row, row, kept), WritePlan.Repeat.ALWAYS, null);
        };
        return job.table()
                                .rewrite(job.scan(job.rows()).onProgress(job.onProgress()), withoutCopy, null)
                                .changed()
                        > 0
                || recorded;
    }
}
