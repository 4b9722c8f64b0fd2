package dev.tablewalk.transfer;

/**
 * Why a job failed, rejected a row or gave a notice. Later releases may add reasons. A program can word the way out of each
 * in its own terms, with {@link TransferListener#advice}.
 */
public enum TransferReason {
    /** A file could not be read or written. The cause is the {@code IOException}. */
    IO_FAILED(""),
    /** The file is damaged or is not what its name says, so it cannot be read any further. */
    BAD_FILE(""),
    /** The checkpoint is damaged, belongs to another job, or lacks a file that goes with it. It was left as it is. */
    BAD_CHECKPOINT(""),
    /** The file's name does not say which format it has. */
    UNKNOWN_FORMAT("name it with ReadOptions.format"),
    /** The file's bytes are not valid in the encoding that was assumed or given. */
    WRONG_ENCODING("name its encoding with ReadOptions.encoding"),
    /** The file is valid in two encodings, with different meanings. */
    AMBIGUOUS_ENCODING("give ReadOptions.encoding that, or UTF-8"),
    /** Another encoding was given for a file that is plainly UTF-8. */
    NEEDLESS_ENCODING("leave out ReadOptions.encoding"),
    /** An export would replace a file. */
    FILE_EXISTS("overwrite(true) replaces it"),
    /** The target table does not exist. */
    TABLE_MISSING("createTable(true) makes it"),
    /** A copied row has a property of the name that was to hold its Timestamp. */
    TIMESTAMP_NAME_TAKEN("give keepTimestamp another name"),
    /** The rejects would replace a file that holds something else. */
    REJECTS_NAME_TAKEN("give rejects another path"),
    /** The rejects file cannot be made. */
    REJECTS_UNWRITABLE("give rejects another path"),
    /** A row is malformed, breaks a limit of the service, or cannot be written in the file's format. */
    BAD_ROW(""),
    /** A number such as 1,234 may have a decimal mark or a thousands mark. */
    AMBIGUOUS_NUMBER("set ReadOptions.decimalMark"),
    /** A date such as 01/02/2024 may have the day or the month first. */
    AMBIGUOUS_DATE("set ReadOptions.dateOrder"),
    /** An imported row exists in the table already. */
    ROW_EXISTS("see ImportMode"),
    /** A notice that times without an offset are read as UTC. */
    TIME_ZONE_ASSUMED("ReadOptions.timeZone changes that"),
    /** A notice that a column, or the lines above the header, are left out. */
    INPUT_IGNORED(""),
    /** A notice with the totals of an import that is about to end with an exception. */
    STOPPED_EARLY("");

    final String advice;

    TransferReason(String advice) {
        this.advice = advice;
    }
}
