package dev.tablewalk.transfer;

import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobEvents;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** Hands a job's events to the caller's listeners, in the public types. */
record ListenerEvents(TransferListener listener, Consumer<TransferListener.Progress> onProgress) implements JobEvents {
    static final ListenerEvents NONE = new ListenerEvents(new TransferListener() {}, progress -> {});

    private record Counts(long rows, OptionalDouble fraction) implements TransferListener.Progress {}

    static TransferReason published(Reason reason) {
        return TransferReason.valueOf(reason.name());
    }

    @Override
    public void onStep(Step step) {
        listener.onStep(TransferListener.Step.valueOf(step.name()));
    }

    @Override
    public void onProgress(long rows, OptionalDouble fraction) {
        Counts counts = new Counts(rows, fraction);
        listener.onProgress(counts);
        onProgress.accept(counts);
    }

    @Override
    public void onPace(Pace pace) {
        listener.onPace(pace);
    }

    @Override
    public void onWaiting(Waiting waiting) {
        listener.onWaiting(waiting);
    }

    @Override
    public void onNotice(Reason reason, String message) {
        listener.onNotice(published(reason), message);
    }

    @Override
    public String advice(Reason reason) {
        return listener.advice(published(reason));
    }
}
