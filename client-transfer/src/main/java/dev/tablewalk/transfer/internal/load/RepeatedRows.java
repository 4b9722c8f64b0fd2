package dev.tablewalk.transfer.internal.load;

import dev.tablewalk.EntityJson;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.files.FileRows;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.sort.RepeatedKeys;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds the rows of a file that have the keys of an earlier one. */
final class RepeatedRows {
    private RepeatedRows() {}

    /** The file's rows, with each that repeats the keys of an earlier one turned into a reject. It takes a pass of its own first. */
    static RowReader rejected(JobContext context, FileRows rows) throws IOException {
        BitSet repeats = new BitSet();
        try (RepeatedKeys keys = new RepeatedKeys()) {
            RowReader first = rows.reader();
            context.events().onStep(JobEvents.Step.CHECK);
            long number = 0;
            for (ParsedRow row = first.next(); row != null; row = first.next()) {
                if (row instanceof ParsedRow.Good good) {
                    keys.add(good.entity().key(), Texts.zeroPad(Long.toString(number), 10));
                }
                rows.rowDone(++number);
            }
            keys.report((key, origin, kept) -> repeats.set(Integer.parseInt(origin)));
        }
        RowReader second = rows.reader();
        AtomicInteger number = new AtomicInteger();
        return () -> {
            ParsedRow row = second.next();
            if (!repeats.get(number.getAndIncrement()) || !(row instanceof ParsedRow.Good good)) return row;
            JobProblem problem = new JobProblem(
                    Reason.KEYS_COLLIDE,
                    "an earlier row of the file has the keys " + good.entity().key() + " too");
            return new ParsedRow.Bad(row.line(), "", problem, EntityJson.write(good.entity()));
        };
    }
}
