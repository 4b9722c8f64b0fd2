package dev.tablewalk.transfer;

import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import java.util.OptionalDouble;

/** Hears how a job is going. Calls may come from the job's own threads. What a method throws ends the job. */
public interface TransferListener {
    /** A part of a job that takes time. Later releases may add steps. */
    enum Step {
        /** Reading a table. Its size is not known in advance. */
        READ_TABLE,
        /** Reading a file, and for an import writing its rows. */
        READ_FILE,
        /** The second pass of a CSV export, which puts the cells in the order of the header. */
        WRITE_CSV,
        /** Comparing two sorted sides, and for a sync or a backup writing what differs. Tables are read meanwhile. */
        COMPARE,
        /** A pass before the first write, to infer types or to find keys that collide. */
        CHECK
    }

    /** How far a step has come. Immutable. */
    interface Progress {
        /** The rows so far, those before a checkpoint included. */
        long rows();

        /** From 0 to 1, or empty where the total is not known. */
        OptionalDouble fraction();
    }

    /** A step begins, and the one before it has ended. */
    default void onStep(Step step) {}

    /** Called for every page of a table, and every few hundred rows of a file. */
    default void onProgress(Progress progress) {}

    /** Called after each page and each batch, with the pace of the service that it went to. */
    default void onPace(Pace pace) {}

    /** Called about once a second while the job waits out trouble with the service. */
    default void onWaiting(Waiting waiting) {}

    /** Something that a person should know and that does not stop the job, such as an assumption about the file. */
    default void onNotice(TransferReason reason, String message) {}

    /**
     * The words that follow a semicolon in messages with this reason, in exceptions, notices and the rejects file. By default
     * they name the Java setting that helps. A program with its own flags can name those instead, or return an empty string.
     */
    default String advice(TransferReason reason) {
        return reason.advice;
    }
}
