package dev.tablewalk.examples;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.ExportJob;
import dev.tablewalk.transfer.ImportJob;
import dev.tablewalk.transfer.VerifyJob;
import java.nio.file.Path;

/** Exports a table, restores it into another, and checks the result, as the tablewalk command would. */
public final class ExportAndImport {
    private ExportAndImport() {}

    /** Returns whether the restored table equals the original. */
    public static boolean roundTrip(Table books, Table restored, Path folder) {
        // snippet: transfer
        Path file = folder.resolve("books.jsonl.gz");
        ExportJob.of(books, file)
                .checkpoint(folder.resolve("export.checkpoint"))
                .run();

        ImportJob.Result loaded = ImportJob.of(file, restored)
                .createTable(true)
                .rejects(folder.resolve("rejects.csv"))
                .run();
        System.out.println(loaded.written() + " written, " + loaded.rejected() + " rejected");

        VerifyJob.Result compared = VerifyJob.of(books, restored)
                .onDifference(row -> System.out.println(row.key() + " " + row.kind()))
                .run();
        // end
        return compared.different() == 0;
    }
}
