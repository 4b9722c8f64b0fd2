package dev.tablewalk.cli.command;

import dev.tablewalk.cli.option.TokenCommand;
import dev.tablewalk.internal.wire.AdvisedException;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.Display;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The libraries say what is wrong. This adds what a user of the command can do about it. */
public final class Advice {
    private Advice() {}

    static String of(TransferReason reason) {
        return switch (reason) {
            case UNKNOWN_FORMAT -> "give --format";
            case WRONG_ENCODING -> "name its encoding with --encoding, like Shift_JIS or windows-1252";
            case AMBIGUOUS_ENCODING -> "give --encoding with that, or with UTF-8";
            case NEEDLESS_ENCODING -> "leave out --encoding";
            case FILE_EXISTS -> "--force replaces it";
            case TABLE_MISSING -> "--create makes it";
            case TIMESTAMP_NAME_TAKEN -> "give --keep-timestamp another name";
            case REJECTS_NAME_TAKEN -> "give --rejects another name";
            case REJECTS_UNWRITABLE -> "--rejects names another place";
            case AMBIGUOUS_NUMBER -> "give --decimal-mark point or comma";
            case AMBIGUOUS_DATE -> "give --date-order dmy or mdy";
            case ROW_EXISTS -> "see --mode";
            case TIME_ZONE_ASSUMED -> "--time-zone changes that";
            case IO_FAILED, BAD_FILE, BAD_CHECKPOINT, BAD_ROW, INPUT_IGNORED, STOPPED_EARLY -> "";
        };
    }

    static String nothingToDo(@Nullable Path checkpoint) {
        return "Nothing to do: " + checkpoint + " says that this job is complete. Remove it to run the job again.";
    }

    /** The one line that ends a failed command. */
    public static String explain(Throwable e) {
        // A bulk writer attaches what its failure handler threw, and that is the first cause.
        if (e instanceof BulkWriteException
                && e.getSuppressed().length > 0
                && !(e.getSuppressed()[0] instanceof BulkWriteException)) {
            return explain(e.getSuppressed()[0]);
        }
        if (e instanceof OutOfMemoryError) {
            return "Out of memory; lower --parallelism or --page-size, or give java a larger -Xmx";
        }
        for (Throwable attached : e.getSuppressed()) {
            if (attached instanceof TokenCommand.Failure) return Display.ofFailure(attached);
        }
        if (e instanceof AdvisedException advised) {
            return advised.messageWith(
                    advised.code().equals(ErrorCodes.OUT_OF_ORDER) ? "give --unsorted" : "lower --page-size");
        }
        return Display.ofFailure(e);
    }
}
