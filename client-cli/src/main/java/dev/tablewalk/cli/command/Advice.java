package dev.tablewalk.cli.command;

import dev.tablewalk.cli.option.TokenCommand;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.transfer.TransferException;
import dev.tablewalk.transfer.TransferReason;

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
            case NO_KEYS ->
                "--partition-key and --row-key make keys from other columns, as in --row-key '{id}', or from the line's number, as in --row-key '{line:pad10}'";
            case KEY_NOT_TEXT ->
                "say how to write it, as in --row-key '{RowKey}' or --row-key '{RowKey:pad10}', or with --partition-key";
            case BAD_NAME -> "give it another with --rename 'OLD=NEW', or leave it out with --ignore";
            case NEEDS_FULL_BACKUP -> "--full starts a new chain";
            case NOT_SORTED -> "give --unsorted";
            case BOOKKEEPING_IGNORED -> "--rename keeps it as data";
            case TYPE_NOT_NAMED -> "--type or --infer-types gives it one";
            case TYPES_INFERRED -> "--type changes one, and --null names a text that means no value";
            case PARTIAL_ROWS -> "import it with --mode merge, since --mode upsert would erase the others";
            case ALREADY_COMPLETE -> "--skip-if-complete does nothing then and succeeds, and --rerun does it all again";
            case DOUBTFUL_COLUMN -> "If you mean it, give that name to --allow-column";
            case WOULD_EMPTY -> "If you mean it, give --yes";
            case AMBIGUOUS_BINARY -> "give --binary-format hex or base64";
            case AMBIGUOUS_TYPE -> "say which with --type NAME=Binary or --type NAME=String";
            case LIST_OF_NUMBERS -> "--type NAME=Binary reads it as bytes, and --ignore leaves it out";
            case APOSTROPHE_KEPT -> "--guarded-cells takes it off";
            case VALUE_LOST -> "if the text is meant as it stands, give --type NAME=String";
            case BACKSLASH_ESCAPES -> "if the file writes a quote as \\\", give --backslash-escapes";
            case SHORT_ROW -> "--short-rows takes the missing cells as empty";
            case UNNAMED_COLUMN -> "--ignore '' leaves out the columns without a name";
            case IO_FAILED,
                    INDEX_SUSPENDED,
                    MIXED_TYPES,
                    UNFINISHED_LINE,
                    UNDO_LOG_USED,
                    NOTHING_RESTORED,
                    RESUMED,
                    ABANDONED,
                    SCOPE,
                    EMPTY_BOUND,
                    REJECTS_KEPT,
                    BAD_FILE,
                    BAD_CHECKPOINT,
                    BAD_ROW,
                    INPUT_IGNORED,
                    STOPPED_EARLY,
                    IN_USE,
                    KEYS_COLLIDE,
                    NO_BACKUP,
                    BAD_BACKUP,
                    OTHER_SOURCE,
                    NEVER_EQUAL,
                    CHANGED_MEANWHILE,
                    BOOKKEEPING_KEPT,
                    FIRST_PAGE_ONLY,
                    ENCRYPTED_ROWS,
                    PROPERTY_NOT_FOUND -> "";
        };
    }

    /** Whether a job refused its arguments, which it can tell only once it has begun. */
    public static boolean blamesAnArgument(Throwable e) {
        return e instanceof TransferException refusal
                && (refusal.reason() == TransferReason.DOUBTFUL_COLUMN
                        || refusal.reason() == TransferReason.EMPTY_BOUND);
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
            if (attached instanceof TokenCommand.Failure) return Words.ofFailure(attached);
        }
        // These two failures of the core end by naming a Java setting.
        return Words.ofFailure(e)
                .replace("build the TableService with unsortedResults()", "give --unsorted")
                .replace("lower the query's pageSize, or raise the builder's maxReplyBytes", "lower --page-size");
    }
}
