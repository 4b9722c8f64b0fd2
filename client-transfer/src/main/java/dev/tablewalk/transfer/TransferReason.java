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
    STOPPED_EARLY(""),
    /** Another job is writing the same file, checkpoint or backups. */
    IN_USE(""),
    /** The file, or one of its rows, has no PartitionKey or no RowKey. */
    NO_KEYS("a RowTemplate makes keys from other columns, or from the {line}"),
    /** A key in a JSON file is a number, which could be spelled in several ways. */
    KEY_NOT_TEXT("a RowTemplate says how to write it, as in {RowKey:pad10}"),
    /** A column's name is not one that a property may have. */
    BAD_NAME("RowTemplate.rename gives it another, and ImportJob.ignore leaves it out"),
    /** Two rows have, or would get, the same keys. */
    KEYS_COLLIDE(""),
    /** There is no backup of that table, or none as old as was asked for. */
    NO_BACKUP(""),
    /** A backup's file is damaged or missing, or one of a backup that it builds on. */
    BAD_BACKUP(""),
    /** The earlier backups cannot be built on, since they are damaged. */
    NEEDS_FULL_BACKUP("full(true) starts a new chain"),
    /** The backups, or the undo log, are of another account. */
    OTHER_SOURCE(""),
    /** A repeated sync wrote the same rows twice running, and they still differ. */
    NEVER_EQUAL(""),
    /** The endpoint returns rows in no order, and the job was not told so. */
    NOT_SORTED("build the TableService with unsortedResults()"),
    /** A notice that a sync left a row, since somebody wrote it after it was read. */
    CHANGED_MEANWHILE(""),
    /** A notice that a column holds another tool's bookkeeping, and is left out. */
    BOOKKEEPING_IGNORED("RowTemplate.rename keeps it as data"),
    /** A notice that a column is named like another tool's bookkeeping, but is taken as data. */
    BOOKKEEPING_KEPT(""),
    /** A notice that text which looks like a time or a GUID stays text. */
    TYPE_NOT_NAMED("ReadOptions.columnType or inferTypes gives it one"),
    /** A notice with the type that each column gets. */
    TYPES_INFERRED("ReadOptions.columnType changes one"),
    /** A notice that the file is one page of a longer listing. */
    FIRST_PAGE_ONLY(""),
    /** A row with client-side encryption would get keys or names with which it cannot be decrypted. */
    ENCRYPTED_ROWS(""),
    /** A notice that an export holds only some of each row's properties. */
    PARTIAL_ROWS("import it with ImportMode.MERGE, since UPSERT would erase the others"),
    /** A notice that no row has a property that the job names. */
    PROPERTY_NOT_FOUND(""),
    /** The checkpoint says that the job is complete, and doing it again could do harm. */
    ALREADY_COMPLETE("Say skipIfComplete() to do nothing then, or checkpoint(path, true) to do it all again"),
    /** A notice that the job goes on from a checkpoint, with the time at which it first began. */
    RESUMED(""),
    /** A notice that an unfinished export to another file was given up. */
    ABANDONED(""),
    /** A notice, before a destructive job's first write, of its table, its rows and its cutoff. */
    SCOPE(""),
    /** A job names a column that no row has, or not in that case or with that type. */
    DOUBTFUL_COLUMN("If you mean it, give that name to allowColumn"),
    /** A job that deletes or overwrites rows has an empty key, prefix or bound, as an unset variable gives, or bounds that no key can meet. */
    EMPTY_BOUND(""),
    /** A sync would delete all the target's rows, since the source is empty or has none of their keys. */
    WOULD_EMPTY("If you mean it, say allowEmptying(true)"),
    /** A notice that an earlier import's rejects got another name. */
    REJECTS_KEPT(""),
    /** A Binary column may be in hex or in Base64. */
    AMBIGUOUS_BINARY("set ReadOptions.binaryFormat"),
    /** The file does not show whether a column is text or bytes. */
    AMBIGUOUS_TYPE("give it Binary or String with ReadOptions.columnType"),
    /** A notice that a cell's leading apostrophe is kept, since the file is no export. */
    APOSTROPHE_KEPT("ReadOptions.guardedCells takes it off"),
    /** A JSON value is a list of numbers, which may be bytes. */
    LIST_OF_NUMBERS("if it holds bytes, give its column Binary with ReadOptions.columnType"),
    /** The program that wrote the file has lost a value, as a spreadsheet does when it rounds a long number. */
    VALUE_LOST("if the text is meant as it stands, give its column String with ReadOptions.columnType"),
    /** A CSV file writes a quote within a cell with a backslash. */
    BACKSLASH_ESCAPES("ReadOptions.backslashEscapes reads such a file"),
    /** A CSV column has values but no name. */
    UNNAMED_COLUMN("ImportJob.ignore with an empty name leaves such columns out"),
    /** A CSV row has fewer cells than the header. */
    SHORT_ROW("ReadOptions.shortRows takes the missing cells as empty"),
    /** A notice: the job writes rows that an index of the table may lack, so lookups stop trusting that index until it is built again. */
    INDEX_SUSPENDED(""),
    /** A notice that SQL sees a column as text, since no other type holds all its values. */
    MIXED_TYPES(""),
    /** A notice that a log's last line is left out, since it may still be being written. */
    UNFINISHED_LINE(""),
    /** The undo log is that of a job that has ended, or of another account. */
    UNDO_LOG_USED(""),
    /** A notice that the backup has none of the chosen rows, with the last one that had some. */
    NOTHING_RESTORED("");

    final String advice;

    TransferReason(String advice) {
        this.advice = advice;
    }
}
