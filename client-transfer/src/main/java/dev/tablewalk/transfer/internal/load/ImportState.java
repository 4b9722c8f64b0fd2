package dev.tablewalk.transfer.internal.load;

import dev.tablewalk.transfer.internal.job.JobCheckpoint;

/**
 * How far an import has come. Each record read was written, skipped or rejected.
 *
 * @param rejectsLength the bytes of the rejects file that go with these totals
 * @param inDoubtUntil the last record that a run may have written without saving that it did
 */
public record ImportState(
        long read, long written, long skipped, long rejected, long rejectsLength, long inDoubtUntil, boolean done) {
    static ImportState of(JobCheckpoint.Fields fields) {
        return new ImportState(
                fields.number("read"),
                fields.number("written"),
                fields.number("skipped"),
                fields.number("rejected"),
                fields.number("rejectsLength"),
                fields.number("open"),
                fields.flag("done"));
    }

    JobCheckpoint.Fields fields() {
        return new JobCheckpoint.Fields()
                .number("read", read)
                .number("written", written)
                .number("skipped", skipped)
                .number("rejected", rejected)
                .number("rejectsLength", rejectsLength)
                .number("open", inDoubtUntil)
                .flag("done", done);
    }
}
