package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.OptionalDouble;

/** What a running job tells whoever started it. The public {@code TransferListener} describes each event. */
public interface JobEvents {
    /** The public listener has an enum with the same names. */
    enum Step {
        READ_TABLE,
        READ_FILE,
        WRITE_CSV,
        COMPARE,
        CHECK
    }

    void onStep(Step step);

    void onProgress(long rows, OptionalDouble fraction);

    void onPace(Pace pace);

    void onWaiting(Waiting waiting);

    void onNotice(Reason reason, String message);

    String advice(Reason reason);
}
